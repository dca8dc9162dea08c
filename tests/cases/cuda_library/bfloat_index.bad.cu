// A bfloat16 has eight digits, so it rounds 255.6 up to 256.
// The range reaches that far.
// check: --grid 1 --block 1 --arg x=0..255.6 --buffer x=1 --buffer bins=256
// expect: out-of-bounds
#include <cuda_bf16.h>

__global__ void bin(const float* x, int* bins) { bins[__bfloat162int_rz(__float2bfloat16(*x))] = 1; }
