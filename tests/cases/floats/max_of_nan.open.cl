// Unlike fmax, max promises nothing of NaN.
// check: --global 4 --against ref
// expect: unknown
__kernel void k(__global const float* x, __global float* y) {
  int i = get_global_id(0);
  y[i] = max(x[i], 0.0f);
}
void ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    y[i] = isnan(x[i]) ? 0 : fmax(x[i], 0.0f);
  }
}
