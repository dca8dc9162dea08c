// No error bound holds for every float.
// check: --global 4 --buffer x=4 --buffer y=4 --against k_ref --rtol 1e-2
// expect: error

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = v * v;
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = v * v;
  }
}
