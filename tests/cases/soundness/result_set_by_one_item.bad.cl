// A value that one work-item loads is not shared by its group.
// check: --kernel k --global 4 --local 4 --buffer in=n --buffer out=1 --buffer t=4 --ensure "out[0] == total(in, n)" --arg n=1..1000000 --arg m=0..1000000
// expect: wrong-result
kernel void k(global const uint* in, int n, int m, global uint* t, global uint* out) {
  int l = get_local_id(0), who = m == 77777;
  t[l] = 7;
  if (m == 77777) t[l] = 9;
  barrier(CLK_GLOBAL_MEM_FENCE);
  uint x;
  if (l == who) x = t[0];
  for (int i = 0; i < n; i++) x += in[i];
  if (l == who) *out = x;
}
uint total(global const uint* in, int n) {
  uint s = 7;
  for (int i = 0; i < n; i++) s += in[i];
  return s;
}
