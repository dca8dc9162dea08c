// __syncwarp orders only the lanes of its mask.
// The partner is in the other mask.
// check: --grid 1 --block 64
// expect: data-race
__global__ void swap(int* out) {
  __shared__ int t[64];
  t[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x % 2 ? 0xaaaaaaaa : 0x55555555);
  out[threadIdx.x] = t[threadIdx.x ^ 1];
}
