// OpenCL promises no accuracy of a native function.
// check: --global 4 --buffer x=4 --buffer y=4 --arg x=-1..1 --against k_ref --rtol 1e-2
// expect: unknown+limit

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = native_exp(v);
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = exp(v);
  }
}
