// With beta = 0 the output may hold anything before, as in BLAS.
// check: --global 4 --buffer x=4 --buffer y=4 --against ref
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y, float beta) {
  int i = get_global_id(0);
  y[i] = 2 * x[i] + beta * y[i];
}
void ref(__global const float* x, __global float* y, float beta) {
  for (int i = 0; i < 4; i++) y[i] = beta == 0 ? 2 * x[i] : 2 * x[i] + beta * y[i];
}
