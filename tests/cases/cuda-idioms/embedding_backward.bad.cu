// Rows are added to the rows that a table names.
// The row is taken from the wrong quotient.
// check: --grid 'ceildiv(N*C,256)' --block 256 --arg N=1..8192 --arg C=1..1024 --arg V=1..50000 --arg ids=0..V-1 --buffer dw=V*C --against ref
// expect: wrong-result
__global__ void k(float* dw, const float* dout, const int* ids, int N, int C, int V) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N * C) {
    int n = i / (C + 1), c = i % C;
    atomicAdd(&dw[ids[n] * C + c], dout[i]);
  }
}
void ref(float* dw, const float* dout, const int* ids, int N, int C, int V) {
  for (int n = 0; n < N; n++)
    for (int c = 0; c < C; c++) dw[ids[n] * C + c] += dout[n * C + c];
}
