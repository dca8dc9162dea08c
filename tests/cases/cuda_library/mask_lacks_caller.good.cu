// A mask must hold each lane that calls with it.
// check: --grid 1 --block 32
// expect: proved
__global__ void low(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(0xffff, threadIdx.x, 0);
}
