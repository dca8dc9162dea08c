// Threads that wait at different barriers diverge.
// check: --grid 1 --block 64
// expect: proved
__global__ void halves(int* out) {
  if (threadIdx.x < 64) {
    __syncthreads();
    out[threadIdx.x] = 1;
  } else {
    __syncthreads();
  }
}
