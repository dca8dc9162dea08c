// A shift count is not masked.
// check: --grid 1 --block 32 --buffer v=32
// expect: proved
__global__ void below(unsigned* v) { v[threadIdx.x] = ~(~0u << threadIdx.x); }
