// A declaration that runs into the next must not hide it.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
__device__ int place(long i) { return i; }
int verbosity = 1
__device__ int place(unsigned i) { return 0; }
int retries = 3;

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
