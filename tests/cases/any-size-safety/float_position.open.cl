// Looks up a table at a position that is clamped as a float, which rounds up past 2^24.
// check: --global 'roundup(n,64)' --local 64 --arg n=1..1e6 --arg size=2..1e8 --buffer x=n --buffer y=n --buffer table=size
// expect: unknown+limit

kernel void k(global const float* x, global const float* table, global float* y, int n, int size) {
  int i = get_global_id(0);
  if (i >= n) return;
  int at = (int)fmin(fmax(x[i], 0.0f), (float)(size - 2));
  y[i] = table[at] + table[at + 1];
}
