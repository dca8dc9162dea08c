// For one input a function ends without a value.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__device__ int f(int x){ if (x!=12345) return 1; }
__global__ void k(int* o) { o[0] = f(o[1]); }
