// __syncwarp orders nothing between warps, and the last may be partial.
// check: --grid 1 --block 48
// expect: proved
__global__ void swap(int* out) {
  __shared__ int t[48];
  t[threadIdx.x] = threadIdx.x;
  __syncwarp();
  out[threadIdx.x] = t[threadIdx.x ^ 1];
}
