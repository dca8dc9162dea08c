// A byte is widened to 64 bits before it is shifted into place.
// check: --kernel k --global 2 --buffer in=16 --buffer out=2 --against reference
// expect: proved

__kernel void k(__global const uchar *in, __global ulong *out) {
  size_t i = get_global_id(0);
  ulong word = 0;
  for (int b = 0; b < 8; b++) word |= (ulong)in[8 * i + b] << (8 * b);
  out[i] = word;
}

void reference(__global const uchar *in, __global ulong *out) {
  for (int i = 0; i < 2; i++) out[i] = as_ulong(vload8(i, in));
}
