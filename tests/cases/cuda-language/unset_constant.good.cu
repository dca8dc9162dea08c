// A __constant__ with no initialiser is an input.
// check: --grid 1 --block 4 --buffer in=4 --buffer out=4 --arg order=0..3
// expect: proved
__constant__ int order[4];

__global__ void gather(const int* in, int* out) { out[threadIdx.x] = in[order[threadIdx.x]]; }
