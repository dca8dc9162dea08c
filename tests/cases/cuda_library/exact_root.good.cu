// Division and sqrtf are correctly rounded, unless fast math is asked for.
// check: --grid 1 --block 2 --arg x=1..4 --kernel root --against root_ref --rtol 1.3e-7
// expect: proved
__global__ void root(const float* x, float* y) { y[threadIdx.x] = sqrtf(x[threadIdx.x]) / 3; }

void root_ref(const float* x, float* y) {
  for (int i = 0; i < 2; i++) y[i] = sqrt(double(x[i])) / 3;
}
