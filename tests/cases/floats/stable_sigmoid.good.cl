// The form that cannot overflow equals the plain one.
// check: --global 1 --arg x=-100..100 --against ref
// expect: proved
__kernel void k(__global const float* x, __global float* y) {
  float e = exp(-fabs(x[0]));
  y[0] = x[0] >= 0 ? 1 / (1 + e) : e / (1 + e);
}
void ref(__global const float* x, __global float* y) { y[0] = exp(x[0]) / (1 + exp(x[0])); }
