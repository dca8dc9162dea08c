// A reference is host code, with the standard library and without __CUDA_ARCH__.
// The two sides differ.
// check: --grid 1 --block 8 --buffer in=8 --buffer out=8 --against cpu::mirror
// expect: wrong-result
#include <algorithm>
#include <cmath>

__host__ __device__ int last() {
#ifdef __CUDA_ARCH__
  return 7;
#else
  return 6;
#endif
}

__global__ void mirrored(const float* in, float* out) { out[last() - threadIdx.x] = expf(in[threadIdx.x]); }

namespace cpu {
static void mirror(const float* in, float* out) {
  std::transform(in, in + 8, out, [](float v) { return std::exp(v); });
  std::reverse(out, out + last() + 1);
}
}  // namespace cpu
