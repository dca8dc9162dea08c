// Packed triples are read as float3, which takes the room of four.
// check: --kernel k --global 4 --buffer in=12 --buffer out=12
// expect: out-of-bounds

__kernel void k(__global const float *in, __global float *out) {
  size_t i = get_global_id(0);
  float3 v = ((__global const float3 *)in)[i];
  vstore3(v.zxy, i, out);
}
