// For one input, thread 1 of block 1 reads a plain store, which is in no release sequence.
// check: --grid 2 --block 2 --buffer f=1 --arg f=0 --buffer in=1 --buffer x=1 --buffer out=1
// expect: data-race
__global__ void k(int* f, const int* in, int* x, int* out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) { if (t == 0) { x[0] = 1; __threadfence(); atomicExch(f, 1); } return; }
  if (t == 0) { while (atomicAdd(f, 0) == 0) {} if (in[0] == 987654) f[0] = 2; }
  __syncthreads();
  if (t == 1 && atomicAdd(f, 0) == 2) { __threadfence(); out[0] = x[0]; }
}
