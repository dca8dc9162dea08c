// Four loads to an iteration, and then a tail.
// check: --kernel k --global 256 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=4 --ensure 'total(out, 4) == total(in, n)'
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), s = 0, g = get_global_size(0), i = get_global_id(0);
  for (; i + 3 * g < n; i += 4 * g) s += in[i] + in[i + g] + in[i + 2 * g] + in[i + 3 * g];
  for (; i < n; i += g) s += in[i];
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
