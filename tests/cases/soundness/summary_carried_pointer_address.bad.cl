// A loop moves a pointer, whose address is then taken.
// check: --global 1 --buffer a=4 --buffer b=4 --arg n=0..100000
// expect: assertion
kernel void k(global int* a, global int* b, int n) {
  global int* p = a;
  for (int i = 0; i < n; i++) {
    __assert((ulong)p == (ulong)a);
    p = b;
  }
}
