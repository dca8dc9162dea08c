// Each group sums one contiguous chunk, with a stride within it.
// check: --kernel k --global 512 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=8 --ensure 'total(out, 8) == total(in, n)'
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), s = 0;
  int chunk = (n + get_num_groups(0) - 1) / get_num_groups(0), first = get_group_id(0) * chunk,
      end = min(first + chunk, n);
  for (int i = first + l; i < end; i += 64) s += in[i];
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
