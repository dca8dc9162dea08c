// Stays within a buffer whose size is an unbounded argument.
// check: --global 64 --local 8 --buffer a=n
// expect: proved

__kernel void twice(__global int* a, int n) {
  int i = get_global_id(0);
  if (i < n) a[i] *= 2;
}
