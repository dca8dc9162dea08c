// Old code takes a warp to run in lock step.
// check: --grid 1 --block 32 --buffer v=64 --lock-step 32
// expect: proved
__global__ void total(int* v) {
  __shared__ volatile int t[64];
  const int l = threadIdx.x;
  t[l] = v[l], t[l + 32] = 0;
  __syncthreads();
  for (int d = 16; d > 0; d /= 2) t[l] += t[l + d];
  if (l == 0) *v = t[0];
}
