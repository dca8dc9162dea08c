// c (m x n) = a (m x k) * b (k x n), row-major and of any size, through TILE x TILE blocks.
__kernel void matmul(__global const float* a, __global const float* b, int m, int n, int k,
                     __global float* c) {
  __local float a_tile[TILE][TILE];
  __local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  // Work-items beyond the edge stay, to fill the tiles and to reach the barriers.
  for (int t = 0; t < k; t += TILE) {
    a_tile[y][x] = row < m && t + x < k ? a[row * k + t + x] : 0;
    b_tile[y][x] = col < n && t + y < k ? b[(t + y) * n + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; i++) sum += a_tile[y][i] * b_tile[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
