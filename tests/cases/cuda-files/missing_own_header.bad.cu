// A project's own header that is missing matters if the kernel comes after it.
// Here it does.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
#include "tuning.h"
__global__ void fill(int* v) { v[threadIdx.x] = 1; }
