// An initialiser does not count if the host may write the variable.
// Here it does.
// check: --kernel gather --grid 1 --block 4 --buffer in=4 --buffer out=4
// expect: out-of-bounds
__constant__ int order[4] = {3, 2, 1, 0};

__global__ void gather(const int* in, int* out) { out[threadIdx.x] = in[order[threadIdx.x]]; }

void choose(const int* chosen) { cudaMemcpyToSymbol(order, chosen, 16); }
