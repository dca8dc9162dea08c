// Atomic sums of floats, over the reals.
// Each replaces the sum.
// check: --grid 2 --block 8 --buffer v=16 --buffer out=1 --kernel total --against total_ref
// expect: wrong-result
__global__ void total(const float* v, float* out) { atomicExch(out, v[blockIdx.x * 8 + threadIdx.x]); }

void total_ref(const float* v, float* out) {
  for (int i = 0; i < 16; i++) *out += v[i];
}
