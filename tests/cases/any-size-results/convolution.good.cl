// A filter of any radius, with clamped edges.
// check: --kernel k --global '(n+63)/64*64' --local 64 --arg n=1..100000000 --arg r=0..1000 --buffer in=n --buffer w=2*r+1 --buffer out=n --against ref
// expect: proved
kernel void k(global const float* in, global const float* w, global float* out, int n, int r) {
  int i = get_global_id(0);
  if (i >= n) return;
  float s = w[r] * in[i];
  for (int j = 1; j <= r; j++) s += w[r - j] * in[max(i - j, 0)] + w[r + j] * in[min(i + j, n - 1)];
  out[i] = s;
}
void ref(global const float* in, global const float* w, global float* out, int n, int r) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int j = -r; j <= r; j++) s += w[j + r] * in[clamp(i + j, 0, n - 1)];
    out[i] = s;
  }
}
