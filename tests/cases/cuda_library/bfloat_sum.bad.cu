// Over the reals, a sum of bfloat16 numbers does not rest on its order.
// Half of them are left out.
// check: --grid 1 --block 8 --buffer x=8 --buffer out=1 --kernel total --against total_ref
// expect: wrong-result
#include <cuda_bf16.h>

__global__ void total(const __nv_bfloat16* x, __nv_bfloat16* out) {
  __nv_bfloat16 sum = x[threadIdx.x];
  for (int d = 2; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  if (threadIdx.x == 0) *out = sum;
}

void total_ref(const __nv_bfloat16* x, __nv_bfloat16* out) {
  float sum = 0;
  for (int i = 0; i < 8; i++) sum += __bfloat162float(x[i]);
  *out = __float2bfloat16(sum);
}
