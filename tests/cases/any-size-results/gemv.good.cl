// A matrix times a vector, scaled and added to the old result.
// check: --kernel k --global 'rows*32' --local 32 --arg rows=1..30000 --arg cols=1..30000 --buffer a=rows*cols --buffer x=cols --buffer y=rows --against ref
// expect: proved
kernel void k(global const float* a, global const float* x, global float* y, int rows, int cols,
              float alpha, float beta) {
  local float t[32];
  int l = get_local_id(0), r = get_group_id(0);
  float s = 0;
  for (int c = l; c < cols; c += 32) s = fma(a[r * cols + c], x[c], s);
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) y[r] = alpha * t[0] + beta * y[r];
}
void ref(global const float* a, global const float* x, global float* y, int rows, int cols,
         float alpha, float beta) {
  for (int r = 0; r < rows; r++) {
    y[r] *= beta;
    for (int c = 0; c < cols; c++) y[r] += alpha * a[r * cols + c] * x[c];
  }
}
