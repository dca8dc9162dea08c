// The reference skips a sum that the kernel multiplies by zero.
// check: --kernel k --global 1 --buffer in=n --buffer out=1 --against ref --arg n=1..1000000
// expect: wrong-result
kernel void k(global const float* in, int n, float alpha, global float* out) {
  float s = 0;
  for (int i = 0; i < n; i++) s += in[i];
  *out = alpha * s;
}
void ref(global const float* in, int n, float alpha, global float* out) {
  float s = 0;
  if (alpha != 0) {
    for (int i = 0; i < n; i++) s += in[i];
    s *= alpha;
  }
  *out = s;
}
