// A barrier for the grid, used twice, whose wait reads by adding 0.
// check: --kernel k --grid 6 --block 32 --buffer a=192 --buffer b=192 --buffer count=1 --arg count=0
// expect: proved
__device__ void syncGrid(unsigned* count, unsigned round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < round * gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
}

__global__ void k(float* a, float* b, unsigned* count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = i;
  syncGrid(count, 1);
  b[i] = a[191 - i];
  syncGrid(count, 2);
  a[i] = b[191 - i];
}
