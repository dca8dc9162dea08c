// A barrier orders only the threads that come to it.
// check: --grid 1 --block 64
// expect: proved
__global__ void pad(int* out) {
  __shared__ int t[64];
  t[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x >= 40) return;
  __syncthreads();
  out[threadIdx.x] = t[threadIdx.x + 1];
}
