// A __constant__ with no initialiser is an input.
// Nothing bounds it.
// check: --grid 1 --block 4 --buffer in=4 --buffer out=4
// expect: out-of-bounds
__constant__ int order[4];

__global__ void gather(const int* in, int* out) { out[threadIdx.x] = in[order[threadIdx.x]]; }
