// Two work-items ask questions that differ only in which far cell they read.
// check: --kernel k --global 2 --buffer in=8192 --buffer s=2 --buffer out=2
// expect: out-of-bounds

__kernel void k(__global const int* in, __global const uint* s, __global int* out) {
  int i = get_global_id(0);
  uint j = s[i] & 1;
  if (in[5000 + j] == 1234567 && in[5000] != 1234567 && in[5001 + i] != 1234567) out[i + 2] = 0;
}
