// A hint takes `&` of negative numbers.
// check: --global 1 --buffer a=n*n --arg n=1..10000
// expect: out-of-bounds
kernel void k(global int* a, int n) {
  for (int i = 0; __invariant(((i - 1) & (2 * i - 2)) < i), i < n; i++) a[(i - 1) * n] = 0;
}
