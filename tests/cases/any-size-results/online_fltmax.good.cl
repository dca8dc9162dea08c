// A running maximum that starts at the least float.
// check: --kernel k --global 'rows*64' --local 64 --arg rows=1..30000 --arg cols=1..30000 --buffer x=rows*cols --buffer y=rows*cols --against ref
// expect: proved
float reduce(local float* t, float v, bool isMax) {
  int l = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  t[l] = v;
  for (int d = 32; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] = isMax ? fmax(t[l], t[l + d]) : t[l] + t[l + d];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return t[0];
}
kernel void k(global const float* x, global float* y, int rows, int cols) {
  local float t[64];
  int l = get_local_id(0);
  x += get_group_id(0) * cols;
  y += get_group_id(0) * cols;
  float m = -FLT_MAX, s = 0;
  for (int c = l; c < cols; c += 64) {
    float next = fmax(m, x[c]);
    s = s * exp(m - next) + exp(x[c] - next);
    m = next;
  }
  float most = reduce(t, m, true);
  s = reduce(t, s * exp(m - most), false);
  for (int c = l; c < cols; c += 64) y[c] = exp(x[c] - most) / s;
}
void ref(global const float* x, global float* y, int rows, int cols) {
  for (int r = 0; r < rows; r++) {
    float m = -INFINITY, s = 0;
    for (int c = 0; c < cols; c++) m = fmax(m, x[r * cols + c]);
    for (int c = 0; c < cols; c++) s += exp(x[r * cols + c] - m);
    for (int c = 0; c < cols; c++) y[r * cols + c] = exp(x[r * cols + c] - m) / s;
  }
}
