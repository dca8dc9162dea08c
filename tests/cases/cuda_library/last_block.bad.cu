// The block that finishes last adds up, after a fence.
// The first fence is only for the block.
// check: --grid 2 --block 1 --buffer part=2 --buffer done=1 --arg done=0 --buffer out=1
// expect: data-race
__global__ void finish(int* part, unsigned* done, int* out) {
  part[blockIdx.x] = blockIdx.x;
  __threadfence_block();
  if (atomicInc(done, gridDim.x - 1) != gridDim.x - 1) return;
  __threadfence();
  *out = part[0] + part[1];
}
