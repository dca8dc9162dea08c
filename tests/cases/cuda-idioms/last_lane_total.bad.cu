// A scan in which the last lane of each warp stores its total.
// One lane of each step is left out.
// check: --grid rows --block 256 --arg rows=1..10000 --against ref
// expect: wrong-result
__global__ void k(const unsigned* in, unsigned* out, int rows) {
  __shared__ unsigned tot[8];
  int i = blockIdx.x * 256 + threadIdx.x, lane = threadIdx.x & 31, w = threadIdx.x >> 5;
  unsigned v = in[i];
  for (int d = 1; d < 32; d <<= 1) {
    unsigned u = __shfl_up_sync(~0u, v, d);
    if (lane > d) v += u;
  }
  if (lane == 31) tot[w] = v;
  __syncthreads();
  for (int j = 0; j < w; j++) v += tot[j];
  out[i] = v;
}
void ref(const unsigned* in, unsigned* out, int rows) {
  for (int r = 0; r < rows; r++) {
    unsigned s = 0;
    for (int c = 0; c < 256; c++) out[r * 256 + c] = s += in[r * 256 + c];
  }
}
