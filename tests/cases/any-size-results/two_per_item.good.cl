// A grid that follows n, with two loads to a work-item.
// check: --kernel k --global '(n+127)/128*64' --local 64 --arg n=1..1000000000 --buffer in=n --buffer 'out=(n+127)/128' --ensure 'total(out, (n+127)/128) == total(in, n)'
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), i = get_group_id(0) * 128 + l;
  int s = i < n ? in[i] : 0;
  if (i + 64 < n) s += in[i + 64];
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) out[get_group_id(0)] = t[0];
}
int total(global const int* a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
