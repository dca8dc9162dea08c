// A missing header may define what a conditional tests, unless a flag settles it.
// No flag does.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
#include <project/tuning.h>

#ifndef STRIDE
#define STRIDE 1
#endif

__global__ void fill(int* v) { v[threadIdx.x * STRIDE] = threadIdx.x; }
