// Each block adds up its elements. Its size must be a power of two, and it needs an int of dynamic
// shared memory for each thread.
__global__ void reduction(const int* in, int* out) {
  extern __shared__ int tmp[];
  const int l = threadIdx.x;
  tmp[l] = in[size_t{blockIdx.x} * blockDim.x + l];
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (l < s) tmp[l] += tmp[l + s];
    __syncthreads();
  }
  if (l == 0) out[blockIdx.x] = tmp[0];
}
