// A loop moves a pointer from null to a buffer.
// check: --global 1 --buffer a=4 --buffer b=4 --arg n=0..100000
// expect: out-of-bounds
kernel void k(global int* a, global int* b, int n) {
  global int* prev = 0;
  for (int i = 0; i < n; i++) {
    if (prev && n == 7778) b[100] = 0;
    prev = a;
  }
}
