// A thread that skips a barrier must exit without coming to another.
// The others go on to a second barrier.
// check: --grid 1 --block 8 --buffer keep=8 --buffer out=8
// expect: barrier-divergence
__global__ void skip(const int* keep, int* out) {
  if (keep[threadIdx.x] == 77) __syncthreads();
  out[threadIdx.x] = 1;
  __syncthreads();
}
