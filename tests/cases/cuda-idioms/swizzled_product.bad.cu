// A tiled product with a swizzled tile.
// The read has the wrong key.
// check: --grid N/16,M/16 --block 16,16 --arg M=16..4096 --arg N=16..4096 --arg K=16..4096 --assume 'M%16==0&&N%16==0&&K%16==0' --against ref
// expect: wrong-result
__global__ void k(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[16][16], b[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, r = blockIdx.y * 16 + ty, c = blockIdx.x * 16 + tx;
  float s = 0;
  for (int t = 0; t < K; t += 16) {
    a[ty][tx ^ ty] = A[r * K + t + tx];
    b[ty][tx] = B[(t + ty) * N + c];
    __syncthreads();
    for (int j = 0; j < 16; j++) s += a[ty][j ^ tx] * b[j][tx];
    __syncthreads();
  }
  C[r * N + c] = s;
}
void ref(const float* A, const float* B, float* C, int M, int N, int K) {
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++) {
      float s = 0;
      for (int l = 0; l < K; l++) s += A[i * K + l] * B[l * N + j];
      C[i * N + j] = s;
    }
}
