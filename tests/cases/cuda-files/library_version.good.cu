// A missing library defines its own macros, and no others.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
#include <cudnn.h>

#define IS_NEW (FAST >= 9)

__global__ void fill(int* v) {
#if IS_NEW
  v[0] = threadIdx.x;
#else
  v[threadIdx.x] = 1;
#endif
}
