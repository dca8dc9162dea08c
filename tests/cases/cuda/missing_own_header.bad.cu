// A project's own header is missing, whose name starts as those of cuBLAS do.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: error+build-error
#include "cublas_utils.h"
#ifndef PAD
#define PAD 0
#endif
__global__ void k(int* o) { o[PAD] = 1; }
