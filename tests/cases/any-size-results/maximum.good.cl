// A maximum whose work-items all start with the first element.
// check: --kernel k --global 256 --local 64 --arg n=1..1000000000 --buffer in=n --buffer out=4 --ensure 'most(out, 4) == most(in, n)'
// expect: proved
kernel void k(global const float* in, int n, global float* out) {
  local float t[64];
  int l = get_local_id(0);
  float s = in[0];
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) s = fmax(s, in[i]);
  t[l] = s;
  for (int d = 32; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] = fmax(t[l], t[l + d]);
  }
  if (l == 0) out[get_group_id(0)] = t[0];
}
float most(global const float* a, int n) {
  float s = a[0];
  for (int i = 1; i < n; i++)
    if (a[i] > s) s = a[i];
  return s;
}
