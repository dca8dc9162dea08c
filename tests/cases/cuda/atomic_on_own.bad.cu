// An atomic acts on a thread's own variable.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__global__ void k(int* o) { int x = 0; atomicAdd(&x, 1); o[0] = x; }
