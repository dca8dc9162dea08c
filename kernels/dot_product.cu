// Each block gives one part of the sum of a[i] * b[i], and the host adds the parts. A block's size
// must be a power of two, and it needs a double of dynamic shared memory for each thread.
__global__ void dot_product(const double* a, const double* b, int n, double* partial) {
  extern __shared__ double cache[];
  const int l = threadIdx.x;
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + l; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  cache[l] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (l < s) cache[l] += cache[l + s];
    __syncthreads();
  }
  if (l == 0) partial[blockIdx.x] = cache[0];
}
