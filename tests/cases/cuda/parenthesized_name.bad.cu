// The better overload has its name in parentheses.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
__device__ int pick(long) { return 0; }
__device__ size_t (pick)(int) { return 100; }
__global__ void k(int* o) { o[pick(1)] = 1; }
