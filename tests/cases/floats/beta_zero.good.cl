// The output is read only if beta is not 0.
// check: --global 4 --buffer x=4 --buffer y=4 --against ref
// expect: proved

__kernel void k(__global const float* x, __global float* y, float beta) {
  int i = get_global_id(0);
  y[i] = x[i] + x[i] + (beta != 0 ? beta * y[i] : 0);
}
void ref(__global const float* x, __global float* y, float beta) {
  for (int i = 0; i < 4; i++) y[i] = beta == 0 ? 2 * x[i] : 2 * x[i] + beta * y[i];
}
