// Packed triples go through vload3 and vstore3.
// check: --kernel k --global 4 --buffer in=12 --buffer out=12
// expect: proved

__kernel void k(__global const float *in, __global float *out) {
  size_t i = get_global_id(0);
  float3 v = vload3(i, in);
  vstore3(v.zxy, i, out);
}
