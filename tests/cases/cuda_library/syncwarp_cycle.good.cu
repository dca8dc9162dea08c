// Lanes that wait for each other in a ring never go on.
// check: --grid 1 --block 3
// expect: proved
__global__ void ring() {
  const unsigned l = threadIdx.x;
  const unsigned next = 1 << l | 1 << (l + 1) % 3, last = 1 << l | 1 << (l + 2) % 3;
  __syncwarp(l == 0 ? last : next);
  __syncwarp(l == 0 ? next : last);
}
