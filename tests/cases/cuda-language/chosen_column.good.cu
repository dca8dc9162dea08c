// A choice by one bit of the id still tells which thread fills a cell.
// check: --grid 1000000 --block 16 --buffer in=64000000 --buffer out=16000000
// expect: proved
__global__ void stage(const float4* in, float* out) {
  __shared__ __align__(16) float tile[8][8];
  const int t = threadIdx.x, column = t % 2 == 0 ? 0 : 4;
  *reinterpret_cast<float4*>(&tile[t / 2][column]) = in[blockIdx.x * 16 + t];
  __syncthreads();
  out[blockIdx.x * 16 + t] = tile[t % 8][t / 2];
}
