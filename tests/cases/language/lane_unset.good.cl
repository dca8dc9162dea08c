// A vector is filled lane by lane before it is stored.
// check: --kernel k --global 4 --buffer in=4 --buffer out=4
// expect: proved

__kernel void k(__global const float *in, __global float4 *out) {
  float4 v;
  v.even = in[get_global_id(0)];
  v.odd = 0.0f;
  out[get_global_id(0)] = v;
}
