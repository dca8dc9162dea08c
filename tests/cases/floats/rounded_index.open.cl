// At x = 0.7 a device reads another cell than the exact index names.
// check: --global 1 --buffer x=1 --buffer t=16 --buffer y=1 --arg x=0.61..0.77 --arg t=-1..1 --against ref --atol 0.2
// expect: unknown
__kernel void k(__global const float* x, __global const float* t, __global float* y) {
  int i = get_global_id(0);
  y[i] = tanh(t[(int)(x[i] * 10.0f)]);
}
void ref(__global const float* x, __global const float* t, __global float* y) {
  for (int i = 0; i < 1; i++) {
    y[i] = tanh(t[(int)(x[i] * 10.0f)]);
  }
}
