// An error bound that follows from the greatest length.
// check: --kernel k --global 256 --local 256 --arg n=0..1000000 --arg in=0..1 --buffer in=n --buffer out=1 --against ref --rtol 1e-3 --atol 1e-6
// expect: proved
kernel void k(global const float* in, int n, global float* out) {
  local float t[256];
  int l = get_local_id(0);
  float s = 0;
  for (int i = l; i < n; i += 256) s += in[i];
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) *out = t[0];
}
void ref(global const float* in, int n, global float* out) {
  float s = 0;
  for (int i = 0; i < n; i++) s += in[i];
  *out = s;
}
