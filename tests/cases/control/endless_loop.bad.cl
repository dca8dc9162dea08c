// Steps by an amount that may be zero.
// check: --global 1 --local 1 --buffer out=1 --arg step=0..3
// expect: deadlock

__kernel void walk(__global uint* out, uint step) {
  uint k = 0;
  while (k < 10) k += step;
  out[0] = k;
}
