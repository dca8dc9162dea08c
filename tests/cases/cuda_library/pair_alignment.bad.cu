// A pair of halves is aligned to four bytes.
// It starts at an odd half.
// check: --grid 1 --block 1 --buffer x=4
// expect: misaligned
#include <cuda_fp16.h>

__global__ void clear(half* x) { *reinterpret_cast<half2*>(x + 1) = __float2half2_rn(0); }
