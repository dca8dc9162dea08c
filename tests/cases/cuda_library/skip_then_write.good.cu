// What a thread does after it has skipped a barrier is not ordered by it.
// check: --grid 1 --block 4 --buffer keep=4 --buffer out=4
// expect: proved
__global__ void skip(const int* keep, int* out) {
  const int l = threadIdx.x;
  if (l == 0) out[0] = 1;
  if (l >= 0) __syncthreads();
  if (l == 1) out[0] = 2;
}
