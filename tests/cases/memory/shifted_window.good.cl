// Writes a window that starts where an argument says.
// check: --global 4096 --local 64 --buffer out=104096 --assume 'start <= 100000'
// expect: proved

__kernel void clear(__global int* out, uint start) {
  uint i = get_global_id(0);
  out[start + i] = i;
}
