// c (m x n) = a (m x k) * b (k x n), row-major and of any size, in blocks of Tile x Tile threads.
template <int Tile>
__global__ void matmul(const float* a, const float* b, int m, int n, int k, float* c) {
  __shared__ float a_tile[Tile][Tile];
  __shared__ float b_tile[Tile][Tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int col = blockIdx.x * Tile + x;
  const int row = blockIdx.y * Tile + y;
  float sum = 0;
  // Threads beyond the edge stay, to fill the tiles.
  for (int t = 0; t < k; t += Tile) {
    a_tile[y][x] = row < m && t + x < k ? a[row * k + t + x] : 0;
    b_tile[y][x] = col < n && t + y < k ? b[(t + y) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < Tile; i++) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
