// A shift count is not masked.
// Thread 0 shifts by the whole width.
// check: --grid 1 --block 32 --buffer v=32
// expect: undefined-behavior
__global__ void below(unsigned* v) { v[threadIdx.x] = ~0u >> (32 - threadIdx.x); }
