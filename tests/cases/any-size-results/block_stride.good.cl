// Blocks of eight elements to a work-item, with a grid stride.
// check: --kernel k --global 256 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=4 --ensure 'total(out, 4) == total(in, n)'
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), s = 0;
  for (int first = get_global_id(0) * 8; first < n; first += get_global_size(0) * 8)
    for (int j = first; j < first + 8 && j < n; j++) s += in[j];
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
