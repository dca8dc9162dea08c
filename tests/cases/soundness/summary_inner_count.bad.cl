// An inner loop that may return says nothing of the outer one.
// check: --global 1 --buffer o=5000 --arg n=0..5002 --arg f=0..100000
// expect: out-of-bounds
kernel void k(global int* o, int n, int f) {
  for (int i = 0; i < n; i++) {
    if (i >= 5000) {
      for (int j = 0; j < n; j++) {
        if (f != 777) return;
      }
    }
    o[i] = 1;
  }
}
