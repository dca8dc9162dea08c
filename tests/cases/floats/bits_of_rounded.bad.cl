// The low bits of a float show its rounding.
// check: --global 4 --arg a=1..2 --arg b=1e4..2e4 --against ref
// expect: wrong-result
__kernel void k(__global const float* a, __global const float* b, __global uint* y) {
  int i = get_global_id(0);
  y[i] = as_uint((a[i] + b[i]) - b[i]) & 255;
}
void ref(__global const float* a, __global const float* b, __global uint* y) {
  for (int i = 0; i < 4; i++) {
    y[i] = as_uint(a[i]) & 255;
  }
}
