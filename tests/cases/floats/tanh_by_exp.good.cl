// A function equals its definition.
// check: --global 1 --arg x=-20..20 --against ref
// expect: proved
__kernel void k(__global const float* x, __global float* y) {
  float v = x[0];
  y[0] = tanh(v);
}
void ref(__global const float* x, __global float* y) {
  float v = x[0];
  y[0] = (exp(2 * v) - 1) / (exp(2 * v) + 1);
}
