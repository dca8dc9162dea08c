// The stores make a tile, but the guard of one of them fails for one far work-item.
// check: --kernel k --global n --arg n=1..100000 --buffer out=4*n --against ref
// expect: wrong-result
kernel void k(int n, global int* out) {
  int i = get_global_id(0);
  out[4 * i] = 7;
  out[4 * i + 1] = 7;
  if (i != 77777) out[4 * i + 2] = 7;
  out[4 * i + 3] = 7;
}
void ref(int n, global int* out) {
  for (int i = 0; i < 4 * n; i++) out[i] = 7;
}
