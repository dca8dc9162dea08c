// With no elements the kernel divides 0 by 0, which algebra must not take for the reference's 0.
// check: --kernel mean --global 1 --buffer x=8 --buffer y=1 --arg n=0..8 --against mean_ref
// expect: wrong-result|unknown

__kernel void mean(__global const float* x, __global float* y, int n) {
  float sum = 0;
  for (int i = n - 1; i >= 0; i--) sum += x[i];
  y[0] = sum / n;
}
void mean_ref(__global const float* x, __global float* y, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  y[0] = n > 0 ? sum / n : 0;
}
