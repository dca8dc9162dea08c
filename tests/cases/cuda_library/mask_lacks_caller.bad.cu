// A mask must hold each lane that calls with it.
// Lane 16 calls too.
// check: --grid 1 --block 32
// expect: barrier-divergence
__global__ void low(int* out) {
  if (threadIdx.x < 17) out[threadIdx.x] = __shfl_sync(0xffff, threadIdx.x, 0);
}
