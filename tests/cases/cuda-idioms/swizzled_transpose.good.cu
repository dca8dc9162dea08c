// A transpose through a tile whose columns are swizzled.
// check: --grid 'ceildiv(w,32),ceildiv(h,32)' --block 32,8 --arg w=1..8192 --arg h=1..8192 --buffer in=w*h --buffer out=w*h --against ref
// expect: proved
__global__ void k(const float* in, float* out, int w, int h) {
  __shared__ float t[32][32];
  int x = blockIdx.x * 32 + threadIdx.x;
  for (int r = threadIdx.y; r < 32; r += 8)
    if (x < w && blockIdx.y * 32 + r < h) t[r][threadIdx.x ^ r] = in[(blockIdx.y * 32 + r) * w + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  for (int r = threadIdx.y; r < 32; r += 8)
    if (x < h && blockIdx.x * 32 + r < w)
      out[(blockIdx.x * 32 + r) * h + x] = t[threadIdx.x][r ^ threadIdx.x];
}
void ref(const float* in, float* out, int w, int h) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) out[x * h + y] = in[y * w + x];
}
