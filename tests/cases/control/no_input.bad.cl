// Requires what no input meets.
// check: --global 1 --local 1 --buffer out=1
// expect: error

__kernel void never(__global int* out, int n) {
  __requires(n > 3);
  __requires(n < 2);
  out[n] = 1;
}
