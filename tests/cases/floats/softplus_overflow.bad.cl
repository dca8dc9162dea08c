// The exponential is infinite from 89 on, and so is its logarithm.
// check: --global 4 --buffer x=4 --buffer y=4 --arg x=-100..100 --against k_ref
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = log(1 + exp(v));
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = log(1 + exp(v));
  }
}
