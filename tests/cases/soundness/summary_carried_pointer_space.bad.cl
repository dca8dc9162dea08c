// A loop moves a pointer to another address space.
// check: --std CL2.0 --global 1 --buffer a=4 --arg n=0..100000
// expect: out-of-bounds
kernel void k(global int* a, int n) {
  int x;
  int* p = &x;
  for (int i = 0; i < n; i++) {
    if (to_global(p)) a[100] = 0;
    p = a;
  }
}
