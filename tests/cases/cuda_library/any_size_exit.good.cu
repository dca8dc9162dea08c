// For every size: threads exit before they touch anything that is written.
// check: --grid 'ceildiv(n,64)' --block 64 --arg n=1..100000000 --buffer v=n --buffer out=n
// expect: proved
__global__ void previous(const int* v, int* out, int n) {
  __shared__ int t[64];
  const int l = threadIdx.x, i = blockIdx.x * 64 + l;
  if (i >= n) return;
  t[l] = v[i];
  __syncthreads();
  out[i] = t[max(l - 1, 0)];
}
