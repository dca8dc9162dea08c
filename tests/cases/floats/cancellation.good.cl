// The built-in that is made for a small operand.
// check: --global 4 --buffer x=4 --buffer y=4 --arg x=1e-6..1 --against k_ref --rtol 1e-4
// expect: proved

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = expm1(v);
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = expm1(v);
  }
}
