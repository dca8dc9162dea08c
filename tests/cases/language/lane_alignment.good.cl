// One lane is read of an aligned vector.
// check: --kernel k --global 2 --buffer in=12 --buffer out=2
// expect: proved

__kernel void k(__global const float *in, __global float *out) {
  int i = get_global_id(0);
  __global const float4 *p = (__global const float4 *)(in + 4);
  out[i] = p[i].y;
}
