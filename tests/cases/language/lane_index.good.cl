// A lane index from the data is masked to the vector.
// check: --kernel k --global 4 --buffer in=4 --buffer out=4
// expect: proved

__kernel void k(__global const int4 *in, __global int *out) {
  int4 v = in[get_global_id(0)];
  out[get_global_id(0)] = v[v.x & 3];
}
