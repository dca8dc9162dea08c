// The reference never divides by zero, so NaN does not pass for its infinity.
// check: --global 4 --against ref
// expect: wrong-result
__kernel void k(__global const float* a, __global const float* b, __global float* y) {
  int i = get_global_id(0);
  y[i] = fabs(a[i]) / fabs(b[i]);
}
void ref(__global const float* a, __global const float* b, __global float* y) {
  for (int i = 0; i < 4; i++) {
    y[i] = b[i] == 0 ? INFINITY : fabs(a[i]) / fabs(b[i]);
  }
}
