// A macro of a missing header may stand for __device__.
// So the second overload cannot be left out as host code.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
#include <c10/macros/Macros.h>

__device__ int place(long i) { return i; }
C10_HOST_DEVICE int place(unsigned i) { return 0; }

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
