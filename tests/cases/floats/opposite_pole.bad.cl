// At 1 one side is +infinity and the other -infinity.
// check: --global 4 --buffer x=4 --buffer y=4 --against k_ref
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = -1 / (1 - v);
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = 1 / (v - 1);
  }
}
