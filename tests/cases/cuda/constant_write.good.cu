// One pointer reads a __constant__ array, and later writes a buffer.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: proved
__constant__ int c[4];
__global__ void k(int* o) { int* p = c; const int x = p[1]; p = o; atomicAdd(p, x); p[1] = x; }
