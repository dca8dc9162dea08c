// A declaration that does not build matters only if the kernel can name it.
// Without the second overload the call would silently choose the first.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
#include <cublas_v2.h>

__device__ int place(long i) { return i; }
__device__ int place(cublasIndex_t i) { return 0; }

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
