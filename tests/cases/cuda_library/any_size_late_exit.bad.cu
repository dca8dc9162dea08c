// For every size: threads help to load, and exit between two barriers.
// In a far block they write first.
// check: --grid 'ceildiv(n,64)' --block 64 --arg n=1..100000000 --buffer out=n
// expect: data-race|unknown
__global__ void twice(int* out, int n) {
  __shared__ int t[64];
  const int l = threadIdx.x, i = blockIdx.x * 64 + l;
  t[l] = l;
  __syncthreads();
  if (blockIdx.x == 3000 && i >= n) t[l] = 0;
  if (i >= n) return;
  __syncthreads();
  out[i] = t[l ^ 1];
}
