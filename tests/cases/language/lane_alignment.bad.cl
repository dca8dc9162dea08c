// One lane is read of a vector that is not aligned.
// check: --kernel k --global 2 --buffer in=12 --buffer out=2
// expect: misaligned

__kernel void k(__global const float *in, __global float *out) {
  int i = get_global_id(0);
  __global const float4 *p = (__global const float4 *)(in + 3);
  out[i] = p[i].y;
}
