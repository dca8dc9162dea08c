// For every size: threads exit before they touch anything that is written.
// They write a slot first, which another reads.
// check: --grid 'ceildiv(n,64)' --block 64 --arg n=1..100000000 --buffer v=n --buffer out=n
// expect: data-race
__global__ void previous(const int* v, int* out, int n) {
  __shared__ int t[64];
  const int l = threadIdx.x, i = blockIdx.x * 64 + l;
  if (i >= n) t[l] = 0;
  if (i >= n) return;
  t[l] = v[i];
  __syncthreads();
  out[i] = t[min(l + 1, 63)];
}
