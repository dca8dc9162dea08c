// For every size: all lanes of a full mask come, or exit.
// check: --grid 'ceildiv(n,32)' --block 32 --arg n=1..100000000 --buffer out=n
// expect: proved
__global__ void vote(int* out, int n) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  int any = 0;
  if (blockIdx.x != 3000) any = __any_sync(~0u, i == 3);
  __syncthreads();
  if (i < n) out[i] = any;
}
