// A tree that leaves out what lies past the end.
// check: --kernel k --global '(n+63)/64*64' --local 64 --arg n=1..1000000000 --buffer in=n --buffer 'out=(n+63)/64' --ensure 'total(out, (n+63)/64) == total(in, n)'
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), i = get_global_id(0);
  if (i < n) t[l] = in[i];
  for (int d = 32; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d && i + d < n) t[l] += t[l + d];
  }
  if (l == 0) out[get_group_id(0)] = t[0];
}
int total(global const int* a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
