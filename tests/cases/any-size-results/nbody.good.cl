// Each body meets all others, tile by tile.
// check: --kernel k --global '(n+31)/32*32' --local 32 --arg n=1..10000000 --buffer x=n --buffer f=n --against ref
// expect: proved
kernel void k(global const float* x, global float* f, int n) {
  local float t[32];
  int l = get_local_id(0), i = get_global_id(0);
  float own = i < n ? x[i] : 0, s = 0;
  for (int first = 0; first < n; first += 32) {
    if (first + l < n) t[l] = x[first + l];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < min(32, n - first); j++) {
      float d = t[j] - own;
      s += d * rsqrt(d * d + 0.25f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) f[i] = s;
}
void ref(global const float* x, global float* f, int n) {
  for (int i = 0; i < n; i++) {
    f[i] = 0;
    for (int j = 0; j < n; j++) f[i] += (x[j] - x[i]) / sqrt((x[j] - x[i]) * (x[j] - x[i]) + 0.25f);
  }
}
