// A layer norm in two passes.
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
  int l = get_local_id(0), r = get_group_id(0);
  float s = 0, q = 0;
  for (int c = l; c < cols; c += 64) s += x[r * cols + c];
  float mean = reduce(t, s, false) / cols;
  for (int c = l; c < cols; c += 64) {
    float d = x[r * cols + c] - mean;
    q += d * d;
  }
  float scale = rsqrt(reduce(t, q, false) / cols + 1e-5f);
  for (int c = l; c < cols; c += 64) y[r * cols + c] = (x[r * cols + c] - mean) * scale;
}
void ref(global const float* x, global float* y, int rows, int cols) {
  for (int r = 0; r < rows; r++) {
    float mean = 0, var = 0;
    for (int c = 0; c < cols; c++) mean += x[r * cols + c];
    mean /= cols;
    for (int c = 0; c < cols; c++) var += (x[r * cols + c] - mean) * (x[r * cols + c] - mean);
    for (int c = 0; c < cols; c++)
      y[r * cols + c] = (x[r * cols + c] - mean) / sqrt(var / cols + 1e-5f);
  }
}
