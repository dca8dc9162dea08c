// The operand of an atomic is checked against its own row.
// check: --grid 1 --block 4
// expect: proved
__device__ int counts[2][4];

__global__ void add() { atomicAdd(&counts[0][threadIdx.x], 1); }
