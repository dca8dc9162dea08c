// An error bound for every length.
// check: --kernel k --global '(n+63)/64*64' --local 64 --arg n=1..1000000000 --arg x=-8..8 --buffer x=n --buffer y=n --against ref --rtol 1e-4 --atol 1e-6
// expect: proved
kernel void k(global const float* x, global float* y, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = x[i] / (1 + exp(-x[i]));
}
void ref(global const float* x, global float* y, int n) {
  for (int i = 0; i < n; i++) y[i] = x[i] * (1 / (1 + exp(-x[i])));
}
