// Only the later results have the opposite infinity.
// check: --global 128 --against ref
// expect: wrong-result
__kernel void k(__global const float* a, __global const float* b, __global float* y) {
  int i = get_global_id(0);
  y[i] = i < 100 ? 1 / (a[i] - b[i]) : -1 / (b[i] - a[i]);
}
void ref(__global const float* a, __global const float* b, __global float* y) {
  for (int i = 0; i < 128; i++) {
    y[i] = 1 / (a[i] - b[i]);
  }
}
