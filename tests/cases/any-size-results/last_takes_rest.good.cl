// The last work-item takes what is left over.
// check: --kernel k --global 256 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=4 --ensure 'total(out, 4) == total(in, n)'
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), s = 0, g = get_global_id(0), chunk = n / 256;
  int end = g == 255 ? n : (g + 1) * chunk;
  for (int i = g * chunk; i < end; i++) s += in[i];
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
