// The same over the reals, but the product rounds before it is cut.
// check: --global 4 --buffer x=4 --buffer y=4 --arg x=0..1000 --against k_ref
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = (int)(v * 0.1f * 10);
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = (int)v;
  }
}
