// Bytes are read as words at offsets that are only even.
// check: --kernel k --global 4 --buffer bytes=16 --buffer out=4
// expect: misaligned

__kernel void k(__global const uchar *bytes, __global uint *out) {
  size_t i = get_global_id(0);
  out[i] = *(__global const uint *)(bytes + 2 * i);
}
