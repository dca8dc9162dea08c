// Loops as often as an unbounded argument says, and leaves its buffer on the way.
// check: --global 1 --local 1 --buffer out=20
// expect: out-of-bounds

__kernel void fill(__global uint* out, uint n) {
  for (uint k = 0; k < n; k++) out[k] = k;
}
