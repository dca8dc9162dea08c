// A loop moves a pointer between two buffers.
// check: --global 1 --buffer a=4 --buffer b=4 --arg n=0..100000
// expect: out-of-bounds
kernel void k(global int* a, global int* b, int n) {
  global int* p = a;
  for (int i = 0; i < n; i++) p = (p == a) ? b : a;
  if (p != a) a[100] = 0;
}
