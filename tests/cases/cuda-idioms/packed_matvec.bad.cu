// A product with blocks of a half and 32 nibbles, for every size.
// The high nibbles have the wrong bias.
// check: --grid rows --block 32 --arg rows=1..4096 --arg cols=32..8192 --assume 'cols%32==0' --against ref
// expect: wrong-result
#include <cuda_fp16.h>
#include <cstdint>
struct Q4 {
  half d;
  uint8_t qs[16];
};
__global__ void k(const Q4* __restrict__ w, const float* __restrict__ x, float* __restrict__ y,
                  int rows, int cols) {
  const int nb = cols / 32, j = threadIdx.x % 16;
  float s = 0;
  for (int b = threadIdx.x / 16; b < nb; b += 2) {
    const Q4& blk = w[blockIdx.x * nb + b];
    const float d = __half2float(blk.d);
    const int q = blk.qs[j];
    s += ((q & 0xF) - 8) * d * x[b * 32 + j] + ((q >> 4) - 7) * d * x[b * 32 + j + 16];
  }
  for (int m = 16; m > 0; m >>= 1) s += __shfl_xor_sync(0xffffffff, s, m, 32);
  if (threadIdx.x == 0) y[blockIdx.x] = s;
}
void ref(const Q4* w, const float* x, float* y, int rows, int cols) {
  for (int r = 0; r < rows; r++) {
    float s = 0;
    for (int b = 0; b < cols / 32; b++) {
      const Q4& blk = w[r * (cols / 32) + b];
      for (int j = 0; j < 16; j++) {
        s += ((blk.qs[j] & 15) - 8) * __half2float(blk.d) * x[b * 32 + j];
        s += ((blk.qs[j] >> 4) - 8) * __half2float(blk.d) * x[b * 32 + 16 + j];
      }
    }
    y[r] = s;
  }
}
