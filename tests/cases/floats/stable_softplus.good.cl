// The form that cannot overflow is close to the plain one.
// check: --global 1 --arg x=-100..100 --against ref --rtol 1e-4 --atol 1e-5
// expect: proved
__kernel void k(__global const float* x, __global float* y) {
  y[0] = fmax(x[0], 0.0f) + log1p(exp(-fabs(x[0])));
}
void ref(__global const float* x, __global float* y) { y[0] = log(1 + exp(x[0])); }
