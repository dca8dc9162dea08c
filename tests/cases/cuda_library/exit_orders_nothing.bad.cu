// A barrier orders only the threads that come to it.
// Thread 40 writes and exits, and its neighbour reads that.
// check: --grid 1 --block 64
// expect: data-race
__global__ void pad(int* out) {
  __shared__ int t[64];
  t[threadIdx.x] = threadIdx.x;
  if (threadIdx.x >= 40) return;
  __syncthreads();
  out[threadIdx.x] = t[threadIdx.x + 1];
}
