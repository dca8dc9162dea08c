// The reference copies a NaN that a maximum drops.
// check: --kernel k --global n --buffer in=n --buffer out=n --against ref --arg n=1..1000000
// expect: wrong-result
kernel void k(global const float* in, int n, global float* out) {
  int i = get_global_id(0);
  out[i] = fmax(in[i], -FLT_MAX);
}
void ref(global const float* in, int n, global float* out) {
  for (int i = 0; i < n; i++) out[i] = in[i];
}
