// A macro of a missing header must not hide the declaration after it.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
#include <c10/macros/Macros.h>

__device__ int place(long i) { return i; }
C10_DEPRECATED_MESSAGE(kWhy)
__device__ int place(unsigned i) { return 0; }

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
