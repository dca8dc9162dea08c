// Old code takes a warp to run in lock step.
// Nothing says that it does.
// check: --grid 1 --block 32 --buffer v=64
// expect: data-race
__global__ void total(int* v) {
  __shared__ volatile int t[64];
  const int l = threadIdx.x;
  t[l] = v[l], t[l + 32] = 0;
  __syncthreads();
  for (int d = 16; d > 0; d /= 2) t[l] += t[l + d];
  if (l == 0) *v = t[0];
}
