// For every size: one warp sums each row by shuffles, and spare warps exit.
// The shuffles start a step late.
// check: --grid 'ceildiv(rows,2)' --block 64 --arg rows=1..30000 --arg cols=1..30000 --buffer x=rows*cols --buffer y=rows --kernel sums --against sums_ref
// expect: wrong-result
__global__ void sums(const float* x, float* y, int rows, int cols) {
  const int row = blockIdx.x * 2 + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int c = lane; c < cols; c += 32) sum += x[row * cols + c];
  for (int d = 8; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (lane == 0) y[row] = sum;
}

void sums_ref(const float* x, float* y, int rows, int cols) {
  for (int r = 0; r < rows; r++) {
    float sum = 0;
    for (int c = 0; c < cols; c++) sum += x[r * cols + c];
    y[r] = sum;
  }
}
