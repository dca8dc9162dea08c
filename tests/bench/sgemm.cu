// c = alpha * a * b + beta * c, in three steps of tuning, each against the naive product.
// check: --kernel 'register_tiles<128,8,8>' --grid 32,32 --block 256 --arg n=4096 --buffer a=n*n --buffer b=n*n --buffer c=n*n --against naive
// check: --kernel 'warp_tiles<128,16,64,8,4>' --grid 32,32 --block 128 --arg n=4096 --buffer a=n*n --buffer b=n*n --buffer c=n*n --against naive
// check: --kernel 'double_buffered<128,8>' --grid 32,32 --block 16,16 --arg n=4096 --buffer a=n*n --buffer b=n*n --buffer c=n*n --against naive
#include <cuda_runtime.h>

void naive(int n, float alpha, const float* a, const float* b, float beta, float* c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = alpha * sum + beta * c[i * n + j];
    }
}

__device__ inline float4& four(float* at) { return *reinterpret_cast<float4*>(at); }
__device__ inline float4 four(const float* at) { return *reinterpret_cast<const float4*>(at); }

// Writes four neighbours of a row of `a` down a column of its tile.
__device__ inline void put_column(float* to, int pitch, float4 value) {
  to[0] = value.x;
  to[pitch] = value.y;
  to[2 * pitch] = value.z;
  to[3 * pitch] = value.w;
}

__device__ inline void blend(float* c, float alpha, const float* sums, float beta) {
  const float4 old = four(c);
  four(c) = make_float4(alpha * sums[0] + beta * old.x, alpha * sums[1] + beta * old.y,
                        alpha * sums[2] + beta * old.z, alpha * sums[3] + beta * old.w);
}

// Each thread keeps Own x Own sums in registers.
template <int Side, int Depth, int Own>
__global__ void register_tiles(int n, float alpha, const float* a, const float* b, float beta,
                               float* c) {
  __shared__ __align__(16) float left[Depth * Side], right[Depth * Side];
  const unsigned t = threadIdx.x;
  const unsigned row = t / (Side / Own) * Own, col = t % (Side / Own) * Own;
  const unsigned a_row = t / (Depth / 4), a_col = t % (Depth / 4) * 4;
  const unsigned b_row = t / (Side / 4), b_col = t % (Side / 4) * 4;
  a += blockIdx.y * Side * n;
  b += blockIdx.x * Side;
  c += blockIdx.y * Side * n + blockIdx.x * Side;
  float sums[Own][Own] = {}, x[Own], y[Own];
  for (int k0 = 0; k0 < n; k0 += Depth, a += Depth, b += Depth * n) {
    put_column(&left[a_col * Side + a_row], Side, four(a + a_row * n + a_col));
    four(&right[b_row * Side + b_col]) = four(b + b_row * n + b_col);
    __syncthreads();
    for (int k = 0; k < Depth; k++) {
      for (int i = 0; i < Own; i++) x[i] = left[k * Side + row + i];
      for (int j = 0; j < Own; j++) y[j] = right[k * Side + col + j];
      for (int i = 0; i < Own; i++)
        for (int j = 0; j < Own; j++) sums[i][j] += x[i] * y[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < Own; i++)
    for (int j = 0; j < Own; j += 4) blend(c + (row + i) * n + col + j, alpha, &sums[i][j], beta);
}

// Each warp takes a square of the block's, in strips; each thread has Rows x Cols of each strip.
template <int Side, int Depth, int Warp, int Rows, int Cols>
__global__ void warp_tiles(int n, float alpha, const float* a, const float* b, float beta,
                           float* c) {
  constexpr int kThreads = Side / Warp * (Side / Warp) * 32;
  constexpr int kStrip = 32 / (Warp / Rows) * Cols, kStrips = Warp / kStrip;
  __shared__ __align__(16) float left[Depth * Side], right[Depth * Side];
  const unsigned t = threadIdx.x, warp = t / 32, lane = t % 32;
  const unsigned row = warp / (Side / Warp) * Warp + lane / (kStrip / Cols) * Rows;
  const unsigned col = warp % (Side / Warp) * Warp + lane % (kStrip / Cols) * Cols;
  a += blockIdx.y * Side * n;
  b += blockIdx.x * Side;
  c += (blockIdx.y * Side + row) * n + blockIdx.x * Side + col;
  float sums[Rows][kStrips * Cols] = {}, x[Rows], y[kStrips * Cols];
  for (int k0 = 0; k0 < n; k0 += Depth, a += Depth, b += Depth * n) {
    for (unsigned e = t * 4; e < Side * Depth; e += kThreads * 4) {
      put_column(&left[e % Depth * Side + e / Depth], Side, four(a + e / Depth * n + e % Depth));
      four(&right[e]) = four(b + e / Side * n + e % Side);
    }
    __syncthreads();
    for (int k = 0; k < Depth; k++) {
      for (int i = 0; i < Rows; i++) x[i] = left[k * Side + row + i];
      for (int s = 0; s < kStrips; s++)
        for (int j = 0; j < Cols; j++) y[s * Cols + j] = right[k * Side + col + s * kStrip + j];
      for (int i = 0; i < Rows; i++)
        for (int j = 0; j < kStrips * Cols; j++) sums[i][j] += x[i] * y[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < Rows; i++)
    for (int s = 0; s < kStrips; s++)
      for (int j = 0; j < Cols; j += 4)
        blend(c + i * n + s * kStrip + j, alpha, &sums[i][s * Cols + j], beta);
}

// The next tiles are fetched while these are multiplied. Each thread has four squares of 4 x 4.
template <int Side, int Depth>
__global__ void double_buffered(int n, float alpha, const float* a, const float* b, float beta,
                                float* c) {
  constexpr int kPitch = Side + 4, kHalf = Side / 2;
  __shared__ __align__(16) float left[2][Depth][kPitch], right[2][Depth][kPitch];
  const int row = threadIdx.y * 4, col = threadIdx.x * 4, t = threadIdx.y * blockDim.x + threadIdx.x;
  const int a_row = t / (Depth / 4), a_col = t % (Depth / 4) * 4;
  const int b_row = t / (Side / 4), b_col = t % (Side / 4) * 4;
  a += (blockIdx.y * Side + a_row) * n + a_col;
  b += b_row * n + blockIdx.x * Side + b_col;
  c += (blockIdx.y * Side + row) * n + blockIdx.x * Side + col;
  const auto fetch = [&](int stage, int k0) {
    put_column(&left[stage][0][0] + a_col * kPitch + a_row, kPitch, four(a + k0));
    four(&right[stage][b_row][b_col]) = four(b + k0 * n);
  };
  __align__(16) float sums[8][8] = {}, x[8], y[8];
  fetch(0, 0);
  __syncthreads();
  for (int k0 = 0, stage = 0; k0 < n; k0 += Depth, stage ^= 1) {
    if (k0 + Depth < n) fetch(stage ^ 1, k0 + Depth);
    for (int k = 0; k < Depth; k++) {
      for (int h = 0; h < 2; h++) {
        four(x + 4 * h) = four(&left[stage][k][row + h * kHalf]);
        four(y + 4 * h) = four(&right[stage][k][col + h * kHalf]);
      }
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) sums[i][j] = fmaf(x[i], y[j], sums[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    for (int h = 0; h < 2; h++)
      blend(c + (i / 4 * kHalf + i % 4) * n + h * kHalf, alpha, &sums[i][4 * h], beta);
}
