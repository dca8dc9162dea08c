// Arithmetic on half equals its reference.
// check: --kernel k --global 4 --buffer a=4 --buffer b=4 --against reference
// expect: proved

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__kernel void k(__global half *a, __global const half *b) {
  size_t i = get_global_id(0);
  a[i] = 2.0h * (a[i] - b[i]);
}

void reference(__global half *a, __global const half *b) {
  for (int i = 0; i < 4; i++) a[i] += a[i] - b[i] - b[i];
}
