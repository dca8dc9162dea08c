// An element over the root mean square of its row is at most the root of the row's length.
// check: --global 1 --buffer x=64 --buffer y=64 --arg x=-60000..60000 --ensure 'isfinite((float)y[5])'
// expect: proved

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__kernel void k(__global const half* x, __global half* y) {
  float squares = 0;
  for (int i = 0; i < 64; i++) squares += (float)x[i] * (float)x[i];
  for (int i = 0; i < 64; i++) y[i] = (half)((float)x[i] * rsqrt(squares / 64 + 1e-6f));
}
