// For every size: each warp reuses a tile of its own in a loop.
// check: --grid 1 --block 64 --arg n=1..1000000 --buffer v=64*n --buffer out=64*n
// expect: proved
__global__ void swap(const int* v, int* out, int n) {
  __shared__ int t[2][32];
  const int w = threadIdx.x / 32, l = threadIdx.x % 32;
  for (int k = 0; k < n; k++) {
    t[w][l] = v[k * 64 + threadIdx.x];
    __syncwarp();
    out[k * 64 + threadIdx.x] = t[w][31 - l];
    if (true) __syncwarp();
  }
}
