// Loops as often as an argument says, which an assumption bounds.
// check: --global 1 --local 1 --buffer out=200 --assume 'n <= 200'
// expect: proved

__kernel void fill(__global uint* out, uint n) {
  for (uint k = 0; k < n; k++) out[k] = k;
}
