// Halves are stored four to a work-item where two fit.
// check: --kernel k --global 4 --buffer in=8 --buffer out=8
// expect: out-of-bounds

__kernel void k(__global const half *in, __global half *out) {
  size_t i = get_global_id(0);
  float2 v = 2.0f * vload_half2(i, in);
  vstore_half4(v.xyxy, i, out);
}
