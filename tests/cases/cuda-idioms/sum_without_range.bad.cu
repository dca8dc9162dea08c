// One thread's sum is NaN if an input is, and no range rules that out.
// check: --kernel k --against reference --grid 'ceildiv(n,32)' --block 32 --buffer in=n --buffer out=n --rtol 1e-5 --atol 1e-6 --arg n=1..100000
// expect: error
__global__ void k(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j < n; j++) sum += i == 70000 ? 0 * in[j] : 0;
  out[i] = sum;
}

void reference(const float* in, float* out, int n) {
  for (int i = 0; i < n; i++) out[i] = 0;
}
