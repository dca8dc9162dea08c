// A project's own header is missing, in a folder that is called as libcu++'s is.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: error+build-error
#include "cuda/config.h"
#ifndef PAD
#define PAD 0
#endif
__global__ void k(int* o) { o[PAD] = 1; }
