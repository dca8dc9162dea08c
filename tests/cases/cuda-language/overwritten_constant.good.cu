// An initialiser does not count if the host may write the variable.
// check: --kernel gather --grid 1 --block 4 --buffer in=4 --buffer out=4
// expect: proved
__constant__ int order[4] = {3, 2, 1, 0};

__global__ void gather(const int* in, int* out) { out[threadIdx.x] = in[order[threadIdx.x]]; }

void choose(const int* chosen) {}
