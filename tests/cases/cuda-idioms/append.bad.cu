// A counter gives each kept element a cell, for every size.
// The cells start at 1.
// check: --grid 64 --block 256 --arg n=1..1000000 --buffer dst=n --buffer src=n --buffer count=1 --arg count=0
// expect: out-of-bounds
__global__ void k(int* dst, int* count, const int* src, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (src[i] > 0) dst[atomicAdd(count, 1) + 1] = src[i];
}
