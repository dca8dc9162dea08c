// A union reverses the bytes of a word.
// check: --kernel k --global 4 --buffer in=4 --buffer out=4 --against reference
// expect: proved

typedef union {
  uint word;
  uchar bytes[4];
} Word;

__kernel void k(__global const uint *in, __global uint *out) {
  Word from = {in[get_global_id(0)]}, to;
  for (int b = 0; b < 4; b++) to.bytes[b] = from.bytes[3 - b];
  out[get_global_id(0)] = to.word;
}

void reference(__global const uint *in, __global uint *out) {
  for (int i = 0; i < 4; i++)
    out[i] = in[i] << 24 | (in[i] & 0xFF00) << 8 | (in[i] >> 8 & 0xFF00) | in[i] >> 24;
}
