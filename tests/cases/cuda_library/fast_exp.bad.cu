// __expf has an error that grows with its operand.
// The tolerance is below it.
// check: --grid 1 --block 2 --arg x=-1..1 --kernel grow --against grow_ref --rtol 1e-8
// expect: wrong-result
__global__ void grow(const float* x, float* y) { y[threadIdx.x] = __expf(x[threadIdx.x]); }

void grow_ref(const float* x, float* y) {
  for (int i = 0; i < 2; i++) y[i] = exp(double(x[i]));
}
