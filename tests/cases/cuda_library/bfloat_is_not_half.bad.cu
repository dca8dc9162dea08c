// The same bits are different numbers as a half and as a bfloat16.
// It reads one as the other.
// check: --grid 1 --block 1 --buffer x=1 --buffer y=1 --kernel widen --against widen_ref
// expect: wrong-result
#include <cuda_bf16.h>

__global__ void widen(const half* x, float* y) { *y = *reinterpret_cast<const __nv_bfloat16*>(x); }

void widen_ref(const half* x, float* y) { *y = *x; }
