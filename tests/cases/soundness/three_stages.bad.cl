// The index goes round in three steps, so the parity of the iteration does not give it.
// check: --global 1 --arg n=0..1000000 --buffer out=2 --disable small-sizes,every-group,trials,schedule-search,cross-check
// expect: unknown|out-of-bounds
kernel void k(int n, global int* out) {
  int now = 0, next = 1, last = 2;
  for (int i = 0; i < n; i++) {
    int old = now;
    now = next;
    next = last;
    last = old;
  }
  out[now] = 0;
}
