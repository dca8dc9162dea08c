// What holds of the kernel's array does not hold of the precondition's.
// check: --global 1 --buffer out=8 --arg n=0..100000 --assume 'ok(n)'
// expect: out-of-bounds
bool ok(int n) {
  int t[20];
  for (int i = 0; i < 20; i++) t[i] = 1000 + i;
  return n < 8 || t[n % 20] >= 1000;
}
kernel void k(global int* out, int n) {
  int u[20];
  for (int i = 0; i < 20; i++) u[i] = i & 7;
  out[u[n % 20]] = 1;
  out[n] = 2;
}
