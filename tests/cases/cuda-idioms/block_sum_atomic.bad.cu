// Each block adds its sum to the total, for every size.
// The tree stops a step early.
// check: --grid 'ceildiv(n,256)' --block 256 --arg n=1..10000000 --buffer out=1 --against ref
// expect: wrong-result
__global__ void k(const float* in, float* out, int n) {
  __shared__ float sh[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  sh[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int s = 128; s > 1; s >>= 1) {
    if (t < s) sh[t] += sh[t + s];
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, sh[0]);
}
void ref(const float* in, float* out, int n) {
  for (int i = 0; i < n; i++) *out += in[i];
}
