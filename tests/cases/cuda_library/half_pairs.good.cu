// Pairs of halves against one half at a time.
// check: --grid 1 --block 4 --buffer x=8 --buffer y=8 --kernel axpy --against axpy_ref
// expect: proved
#include <cuda_fp16.h>

__global__ void axpy(const half* x, half* y) {
  half2* out = reinterpret_cast<half2*>(y) + threadIdx.x;
  const half2 in = reinterpret_cast<const half2*>(x)[threadIdx.x];
  *out = __hfma2(__float2half2_rn(2), in, *out);
}

void axpy_ref(const half* x, half* y) {
  for (int i = 0; i < 8; i++) y[i] = __float2half(2 * __half2float(x[i]) + __half2float(y[i]));
}
