// The high bits of an offset are the key for its low ones.
// The read has no swizzle.
// check: --grid tiles --block 256 --arg tiles=1..10000 --against ref
// expect: wrong-result
__device__ int sw(int i) { return i ^ ((i >> 3) & 0x1c); }
__global__ void k(const float* in, float* out, int tiles) {
  __shared__ float t[1024];
  for (int i = threadIdx.x; i < 1024; i += 256) t[sw(i)] = in[blockIdx.x * 1024 + i];
  __syncthreads();
  for (int i = threadIdx.x; i < 1024; i += 256)
    out[blockIdx.x * 1024 + i] = t[(i % 32 * 32 + i / 32)];
}
void ref(const float* in, float* out, int tiles) {
  for (int b = 0; b < tiles; b++)
    for (int i = 0; i < 32; i++)
      for (int j = 0; j < 32; j++) out[b * 1024 + i * 32 + j] = in[b * 1024 + j * 32 + i];
}
