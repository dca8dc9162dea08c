// With no range this is a warning.
// check: --global 4 --buffer x=4 --buffer y=4 
// expect: proved+non-finite

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = exp(v) / (1 + exp(v));
}
