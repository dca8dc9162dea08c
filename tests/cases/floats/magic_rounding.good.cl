// Adding and taking away 1.5 * 2^23 rounds to a whole number.
// check: --global 4 --arg x=-1000..1000 --against ref
// expect: proved
__kernel void k(__global const float* x, __global float* y) {
  int i = get_global_id(0);
  y[i] = (x[i] + 12582912.0f) - 12582912.0f;
}
void ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    y[i] = rint(x[i]);
  }
}
