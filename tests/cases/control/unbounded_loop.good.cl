// Loops as often as an unbounded argument says, with no fault in reach.
// check: --global 2 --local 2 --buffer out=2
// expect: proved

__kernel void spin(__global uint* out, uint n) {
  for (uint k = 0; k < n; k++) out[get_global_id(0)] += k;
}
