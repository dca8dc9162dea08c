// Halves are widened, scaled and stored again, two to a work-item.
// check: --kernel k --global 4 --buffer in=8 --buffer out=8
// expect: proved

__kernel void k(__global const half *in, __global half *out) {
  size_t i = get_global_id(0);
  float2 v = 2.0f * vload_half2(i, in);
  vstore_half2(v, i, out);
}
