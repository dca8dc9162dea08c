// Eight bfloat16 travel in an int4.
// All get the first of the other eight.
// check: --grid 'ceildiv(n,2048)' --block 256 --arg n=8..16777216 --assume 'n%8==0' --against ref
// expect: wrong-result
#include <cuda_bf16.h>
#include <cstring>
template <class T>
struct alignas(16) Pack {
  T v[16 / sizeof(T)];
  __device__ explicit Pack(int4 b) { memcpy(v, &b, 16); }
  Pack() = default;
  __device__ int4 bits() const {
    int4 b;
    memcpy(&b, v, 16);
    return b;
  }
};
__global__ void k(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* c, int n) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (i >= n) return;
  Pack<__nv_bfloat16> x(__ldcs((const int4*)(a + i))), y(__ldcs((const int4*)(b + i))), z;
  for (int j = 0; j < 8; j++) z.v[j] = (float)x.v[j] + (float)y.v[0];
  *(int4*)(c + i) = z.bits();
}
void ref(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* c, int n) {
  for (int i = 0; i < n; i++) c[i] = (float)a[i] + (float)b[i];
}
