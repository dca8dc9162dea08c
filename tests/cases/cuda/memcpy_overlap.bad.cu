// The ranges of a memcpy overlap.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__global__ void k(int* o) { memcpy(o, o+1, 12); }
