// A function stores through a pointer to a __constant__ array.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__constant__ int c[4]; __device__ void set(int* p){ *p=1; }
__global__ void k(int* o) { set(c); o[0]=c[0]; }
