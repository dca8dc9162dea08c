// A conditional on a missing library matters only if the kernel uses what it declares.
// This one does.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
#include <cublas_v2.h>

#if CUBLAS_VER_MAJOR >= 11
#define LIMIT 64
static const char* describe(cublasStatus_t status) { return cublasGetStatusName(status); }
#else
#define LIMIT 8
#endif

__global__ void fill(half* v) {
  __shared__ alignas(16) unsigned tile[8];
  tile[threadIdx.x] = 1;
  if (threadIdx.x < LIMIT) v[threadIdx.x] = __uint2half_rn(tile[threadIdx.x]);
}

int main() {
  return LIMIT;
}
