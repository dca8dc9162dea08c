// Each block adds the bins that are not empty.
// check: --grid 32 --block 128 --arg n=1..10000000 --buffer bins=256 --against ref
// expect: proved
__global__ void k(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned h[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) h[i] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&h[in[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    if (h[i]) atomicAdd(&bins[i], h[i]);
}
void ref(const unsigned char* in, unsigned* bins, int n) {
  for (int i = 0; i < n; i++) bins[in[i]]++;
}
