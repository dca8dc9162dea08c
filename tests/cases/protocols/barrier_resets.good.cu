// A barrier for the grid, whose counter the last block to leave resets plainly.
// check: --grid 2 --block 1 --buffer c=1 --arg c=0 --buffer x=2 --buffer out=2
// expect: proved
__global__ void k(unsigned* c, int* x, int* out) {
  x[blockIdx.x] = 1;
  __threadfence();
  atomicAdd(c, 1);
  while (atomicAdd(c, 0) < 2) {}
  if (atomicAdd(c, 1) == 3) *c = 0;
  __threadfence();
  out[blockIdx.x] = x[1 - blockIdx.x];
}
