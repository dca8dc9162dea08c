// Sums of columns, whose reference goes row by row.
// check: --kernel k --global '(cols+15)/16*16,8' --local 16,8 --arg rows=1..30000 --arg cols=1..30000 --buffer a=rows*cols --buffer y=cols --against ref
// expect: proved
kernel void k(global const int* a, global int* y, int rows, int cols) {
  local int t[8][16];
  int x = get_local_id(0), j = get_local_id(1), c = get_global_id(0), s = 0;
  if (c < cols)
    for (int r = j; r < rows; r += 8) s += a[r * cols + c];
  t[j][x] = s;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (j == 0 && c < cols) {
    for (int i = 1; i < 8; i++) s += t[i][x];
    y[c] = s;
  }
}
void ref(global const int* a, global int* y, int rows, int cols) {
  for (int c = 0; c < cols; c++) y[c] = 0;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) y[c] += a[r * cols + c];
}
