// An atomic of block scope is not atomic for other blocks.
// check: --grid 2 --block 4 --buffer total=2
// expect: proved
__global__ void count(int* total) { atomicAdd_block(total + blockIdx.x, 1); }
