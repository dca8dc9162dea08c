// The last block adds the parts, and resets the counter by a plain store.
// The last but one does so, before it has read all the counts.
// check: --grid 64 --block 32 --buffer in=64 --buffer parts=64 --buffer out=1
// expect: data-race
__device__ unsigned finished = 0;

__global__ void total(const int* in, int* parts, int* out) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = in[blockIdx.x];
    __threadfence();
    isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 2;
    __threadfence();
  }
  __syncthreads();
  if (!isLast || threadIdx.x != 0) return;
  int sum = 0;
  *out = sum;
  finished = 0;
}

void totalOnCpu(const int* in, int* out) {
  *out = 0;
  for (int b = 0; b < 64; ++b) *out += in[b];
}
