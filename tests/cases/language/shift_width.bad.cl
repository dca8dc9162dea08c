// A shift by 32 or more of a promoted byte wraps its count.
// check: --kernel k --global 2 --buffer in=16 --buffer out=2 --against reference
// expect: wrong-result

__kernel void k(__global const uchar *in, __global ulong *out) {
  size_t i = get_global_id(0);
  ulong word = 0;
  for (int b = 0; b < 8; b++) word |= (uint)in[8 * i + b] << (8 * b);
  out[i] = word;
}

void reference(__global const uchar *in, __global ulong *out) {
  for (int i = 0; i < 2; i++) out[i] = as_ulong(vload8(i, in));
}
