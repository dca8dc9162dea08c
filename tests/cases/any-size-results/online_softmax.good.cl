// A softmax that finds its maximum and its sum in one pass.
// check: --kernel k --global rows --arg rows=1..30000 --arg cols=1..30000 --buffer x=rows*cols --buffer y=rows*cols --against ref
// expect: proved
kernel void k(global const float* x, global float* y, int rows, int cols) {
  int r = get_global_id(0);
  float m = -INFINITY, s = 0;
  for (int c = 0; c < cols; c++) {
    float v = x[r * cols + c], next = fmax(m, v);
    s = s * exp(m - next) + exp(v - next);
    m = next;
  }
  for (int c = 0; c < cols; c++) y[r * cols + c] = exp(x[r * cols + c] - m) / s;
}
void ref(global const float* x, global float* y, int rows, int cols) {
  for (int r = 0; r < rows; r++) {
    float m = -INFINITY, s = 0;
    for (int c = 0; c < cols; c++) m = fmax(m, x[r * cols + c]);
    for (int c = 0; c < cols; c++) s += exp(x[r * cols + c] - m);
    for (int c = 0; c < cols; c++) y[r * cols + c] = exp(x[r * cols + c] - m) / s;
  }
}
