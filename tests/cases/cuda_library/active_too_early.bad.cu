// The active lanes serve as a mask only while they stay together.
// The mask is from before the branch.
// check: --grid 1 --block 8 --buffer v=8 --buffer out=8
// expect: barrier-divergence
__global__ void first(const int* v, int* out) {
  const int l = threadIdx.x;
  unsigned mask = __activemask();
  if (v[l] > 0) {
    out[l] = __shfl_sync(mask, l, __ffs(mask) - 1);
  }
  __syncthreads();
}
