// A vector comparison gives -1, not 1.
// check: --kernel k --global 2 --buffer in=2 --buffer out=2 --against reference
// expect: wrong-result

__kernel void k(__global const int4 *in, __global int *out) {
  int4 positive = in[get_global_id(0)] > 0;
  int2 pairs = positive.lo + positive.hi;
  out[get_global_id(0)] = (pairs.x + pairs.y);
}

void reference(__global const int4 *in, __global int *out) {
  for (int i = 0; i < 2; i++) out[i] = (in[i].x > 0) + (in[i].y > 0) + (in[i].z > 0) + (in[i].w > 0);
}
