// For every size: shuffles, shared memory, and shuffles in the first warp.
// Only the warps wait, each for itself.
// check: --grid 'ceildiv(n,128)' --block 128 --arg n=1..100000000 --buffer v=n --buffer out=1 --kernel total --against total_ref
// expect: data-race|uninitialized-read
__device__ unsigned warpSum(unsigned v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void total(const unsigned* v, unsigned* out, int n) {
  __shared__ unsigned sums[4];
  const int l = threadIdx.x, i = blockIdx.x * 128 + l;
  const unsigned sum = warpSum(i < n ? v[i] : 0);
  if (l % 32 == 0) sums[l / 32] = sum;
  __syncwarp();
  if (l >= 32) return;
  const unsigned all = warpSum(l < 4 ? sums[l] : 0);
  if (l == 0) atomicAdd(out, all);
}

void total_ref(const unsigned* v, unsigned* out, int n) {
  for (int i = 0; i < n; i++) *out += v[i];
}
