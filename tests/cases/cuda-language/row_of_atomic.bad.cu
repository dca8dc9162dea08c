// The operand of an atomic is checked against its own row.
// The last thread is past its end.
// check: --grid 1 --block 5
// expect: out-of-bounds
__device__ int counts[2][4];

__global__ void add() { atomicAdd(&counts[0][threadIdx.x], 1); }
