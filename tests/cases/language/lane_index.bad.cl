// A lane index from the data can be 4 to 7.
// check: --kernel k --global 4 --buffer in=4 --buffer out=4
// expect: out-of-bounds

__kernel void k(__global const int4 *in, __global int *out) {
  int4 v = in[get_global_id(0)];
  out[get_global_id(0)] = v[v.x & 7];
}
