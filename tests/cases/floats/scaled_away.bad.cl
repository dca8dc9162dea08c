// Powers of two scale exactly only until the product underflows.
// check: --global 4 --arg x=0..1000 --against ref
// expect: wrong-result
__kernel void k(__global const int* x, __global int* y) {
  int i = get_global_id(0);
  float f = (float)x[i] * 0x1p-100f;
  f *= 0x1p-60f;
  f *= 0x1p100f;
  y[i] = (int)(f * 0x1p60f);
}
void ref(__global const int* x, __global int* y) {
  for (int i = 0; i < 4; i++) {
    y[i] = x[i];
  }
}
