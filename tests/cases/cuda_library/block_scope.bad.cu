// An atomic of block scope is not atomic for other blocks.
// Both blocks use one cell.
// check: --grid 2 --block 4 --buffer total=2
// expect: data-race
__global__ void count(int* total) { atomicAdd_block(total + 0, 1); }
