// Threads that wait at different barriers diverge.
// Each warp has its own.
// check: --grid 1 --block 64
// expect: barrier-divergence
__global__ void halves(int* out) {
  if (threadIdx.x < 32) {
    __syncthreads();
    out[threadIdx.x] = 1;
  } else {
    __syncthreads();
  }
}
