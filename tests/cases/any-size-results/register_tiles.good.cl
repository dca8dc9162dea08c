// A product in which each work-item keeps a 2 x 2 block.
// check: --kernel k --global '(N+15)/16*8,(M+15)/16*8' --local 8,8 --arg M=1..8192 --arg N=1..8192 --arg K=1..8192 --buffer A=M*K --buffer B=K*N --buffer C=M*N --against ref
// expect: proved
kernel void k(int M, int N, int K, global const float* A, global const float* B, global float* C) {
  local float a[16][8], b[8][16];
  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16,
      top = get_group_id(1) * 16;
  float s[2][2] = {{0, 0}, {0, 0}};
  for (int t = 0; t < K; t += 8) {
    for (int w = 0; w < 2; w++) {
      a[y + 8 * w][x] = top + y + 8 * w < M && t + x < K ? A[(top + y + 8 * w) * K + t + x] : 0;
      b[y][x + 8 * w] = left + x + 8 * w < N && t + y < K ? B[(t + y) * N + left + x + 8 * w] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++)
      for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) s[i][j] += a[2 * y + i][k] * b[k][2 * x + j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      if (top + 2 * y + i < M && left + 2 * x + j < N)
        C[(top + 2 * y + i) * N + left + 2 * x + j] = s[i][j];
}
void ref(int M, int N, int K, global const float* A, global const float* B, global float* C) {
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++) {
      float s = 0;
      for (int k = 0; k < K; k++) s += A[i * K + k] * B[k * N + j];
      C[i * N + j] = s;
    }
}
