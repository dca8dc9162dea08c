// The difference keeps no digit of a small operand.
// check: --global 4 --buffer x=4 --buffer y=4 --arg x=1e-6..1 --against k_ref --rtol 1e-4
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = exp(v) - 1;
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = exp(v) - 1;
  }
}
