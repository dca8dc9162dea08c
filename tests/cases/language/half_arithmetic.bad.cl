// Arithmetic on half subtracts in the wrong order.
// check: --kernel k --global 4 --buffer a=4 --buffer b=4 --against reference
// expect: wrong-result

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__kernel void k(__global half *a, __global const half *b) {
  size_t i = get_global_id(0);
  a[i] = 2.0h * (b[i] - a[i]);
}

void reference(__global half *a, __global const half *b) {
  for (int i = 0; i < 4; i++) a[i] += a[i] - b[i] - b[i];
}
