// Every other block is passed over.
// check: --grid 32 --block 64 --buffer in=2048 --buffer out=64 --buffer turn=1 --arg turn=0
// expect: deadlock
__global__ void k(const int* in, int* out, int* turn) {
  const int t = threadIdx.x;
  int state = -1;
  while (__syncthreads_and(state != blockIdx.x)) {
    if (t == 0) {
      state = atomicAdd(turn, 0);
      __threadfence();
    }
  }
  out[t] += in[blockIdx.x * 64 + t];
  __syncthreads();
  if (t == 0) {
    __threadfence();
    atomicExch(turn, blockIdx.x + 2);
  }
}
