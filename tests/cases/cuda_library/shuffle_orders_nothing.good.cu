// A shuffle is no fence.
// check: --grid 1 --block 32
// expect: proved
__global__ void swap(int* out) {
  __shared__ int t[32];
  t[threadIdx.x] = threadIdx.x;
  const int other = __shfl_xor_sync(~0u, threadIdx.x, 1);
  __syncwarp();
  out[threadIdx.x] = t[other];
}
