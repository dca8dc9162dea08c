// A table of constants needs no range for an error bound.
// check: --kernel k --global n --buffer x=n --buffer out=n --arg x=1..100 --against ref --rtol 1e-5 --atol 1e-6 --arg n=1..1000000
// expect: proved
constant float w[4] = {1, 2, 3, 5};
kernel void k(global const float* x, int n, global float* out) {
  int i = get_global_id(0);
  out[i] = x[i] * w[i % 4];
}
void ref(global const float* x, int n, global float* out) {
  for (int i = 0; i < n; i++) out[i] = x[i] * w[i % 4];
}
