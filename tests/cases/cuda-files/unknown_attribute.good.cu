// A macro of a missing header may stand for __device__.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
#include <c10/macros/Macros.h>

__device__ int place(long i) { return i; }
int place(char* i) { return 0; }

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
