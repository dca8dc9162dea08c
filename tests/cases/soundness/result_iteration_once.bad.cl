// Two stores that may name one iteration do not make it count twice.
// check: --kernel k --global 1 --buffer out=n+1 --against ref --arg n=1..1000000 --arg z=0..1000000
// expect: wrong-result
kernel void k(int n, int z, global uint* out) {
  for (int i = 0; i < n; i++) {
    atomic_inc(&out[i]);
    if (z == 77777) atomic_inc(&out[i + z - 77777]);
  }
}
void ref(int n, int z, global uint* out) {
  for (int i = 0; i < n; i++) out[i] += z == 77777 ? 4 : 1;
}
