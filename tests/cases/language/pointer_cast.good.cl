// Bytes are read as words at multiples of four.
// check: --kernel k --global 4 --buffer bytes=16 --buffer out=4
// expect: proved

__kernel void k(__global const uchar *bytes, __global uint *out) {
  size_t i = get_global_id(0);
  out[i] = *(__global const uint *)(bytes + 4 * i);
}
