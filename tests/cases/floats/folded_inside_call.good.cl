// The compiler folds the constants of the reference.
// check: --global 4 --buffer x=4 --buffer y=4 --against k_ref
// expect: proved

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = sin(2 * v * M_PI_F / 7);
}
void k_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = sin(v * (2 * M_PI_F / 7));
  }
}
