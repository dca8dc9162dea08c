// The same bits are different numbers as a half and as a bfloat16.
// check: --grid 1 --block 1 --buffer x=1 --buffer y=1 --kernel widen --against widen_ref
// expect: proved
#include <cuda_bf16.h>

__global__ void widen(const half* x, float* y) { *y = *reinterpret_cast<const half*>(x); }

void widen_ref(const half* x, float* y) { *y = *x; }
