// Lanes that wait for each other in a ring never go on.
// Each first waits for the next.
// check: --grid 1 --block 3
// expect: barrier-divergence
__global__ void ring() {
  const unsigned l = threadIdx.x;
  const unsigned next = 1 << l | 1 << (l + 1) % 3, last = 1 << l | 1 << (l + 2) % 3;
  __syncwarp(next);
  __syncwarp(last);
}
