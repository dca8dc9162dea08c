// Rows of a sparse matrix, a group to each.
// check: --kernel k --global 'n*32' --local 32 --arg n=1..1000000 --arg m=1..100000000 --arg start=0..m --arg col=0..n-1 --buffer start=n+1 --buffer col=m --buffer v=m --buffer x=n --buffer y=n --against ref
// expect: proved
kernel void k(global const int* start, global const int* col, global const float* v,
              global const float* x, global float* y, int n, int m) {
  local float t[32];
  int l = get_local_id(0), r = get_group_id(0);
  float s = 0;
  for (int i = start[r] + l; i < start[r + 1]; i += 32) s += v[i] * x[col[i]];
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) y[r] = t[0];
}
void ref(global const int* start, global const int* col, global const float* v,
         global const float* x, global float* y, int n, int m) {
  for (int r = 0; r < n; r++) {
    float s = 0;
    for (int i = start[r]; i < start[r + 1]; i++) s += v[i] * x[col[i]];
    y[r] = s;
  }
}
