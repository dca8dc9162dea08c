// A value from a lane that has exited, or that a partial warp lacks, is arbitrary.
// It is added all the same.
// check: --grid 1 --block 20 --buffer v=20 --buffer out=1 --kernel total --against total_ref
// expect: wrong-result
__global__ void total(const unsigned* v, unsigned* out) {
  unsigned sum = v[threadIdx.x];
  for (int d = 16; d > 0; d /= 2) {
    const unsigned other = __shfl_down_sync(~0u, sum, d);
    if (true) sum += other;
  }
  if (threadIdx.x == 0) *out = sum;
}

void total_ref(const unsigned* v, unsigned* out) {
  *out = 0;
  for (int i = 0; i < 20; i++) *out += v[i];
}
