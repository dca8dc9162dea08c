// Atomics add small floats to a total, within a bound in any order.
// One pair of large ones may come around the total.
// check: --grid 'ceildiv(n,2)' --block 2 --arg n=1..100000 --buffer in=n --buffer out=1 --arg in=1..2 --arg out=0 --against ref --rtol 0.05 --atol 1e-6
// expect: wrong-result
__global__ void k(const float* in, float* out, int n) {
  const int i = blockIdx.x * 2 + threadIdx.x;
  if (i < n) atomicAdd(out, in[i]);
  if (i == 70000) atomicAdd(out, 0x1p60f), atomicAdd(out, -0x1p60f);
}
void ref(const float* in, float* out, int n) {
  for (int i = 0; i < n; i++) *out += in[i];
}
