// A project's own header that is missing matters if the kernel comes after it.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
__global__ void fill(int* v) { v[threadIdx.x] = 1; }
#include "tuning.h"
