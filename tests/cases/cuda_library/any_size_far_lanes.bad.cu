// For every size: all lanes of a full mask come, or exit.
// One lane of a far block does not.
// check: --grid 'ceildiv(n,32)' --block 32 --arg n=1..100000000 --buffer out=n
// expect: barrier-divergence
__global__ void vote(int* out, int n) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  int any = 0;
  if (i != 96005) any = __any_sync(~0u, i == 3);
  __syncthreads();
  if (i < n) out[i] = any;
}
