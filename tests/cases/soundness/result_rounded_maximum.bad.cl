// A conversion to an integer sees the rounding within a maximum.
// check: --kernel k --global 1 --buffer in=n --buffer out=1 --against ref --arg n=1..1000000
// expect: wrong-result
kernel void k(global const float* in, int n, global int* out) {
  float m = 0;
  for (int i = 0; i < n; i++) m = fmax(m, (in[i] + 1e9f) - 1e9f);
  *out = convert_int_sat(m);
}
void ref(global const float* in, int n, global int* out) {
  float m = 0;
  for (int i = 0; i < n; i++) m = fmax(m, in[i]);
  *out = convert_int_sat(m);
}
