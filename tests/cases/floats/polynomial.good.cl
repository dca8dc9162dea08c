// A polynomial that is not the reference, but close to it.
// check: --global 4 --buffer x=4 --buffer y=4 --arg x=-0.5..0.5 --against k_ref --rtol 2e-3
// expect: proved

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = 1 + v * (1 + v * (0.5f + v * (1.0f / 6 + v / 24)));
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = exp(v);
  }
}
