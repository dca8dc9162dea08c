// The ranges of a memcpy overlap, and its length is an input.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__global__ void k(int* o) { int n=o[0]&1; memcpy(o+1,o,8+4*n); }
