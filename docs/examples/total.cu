#include <cublas_v2.h>

#include <vector>

template <int Block>
__global__ void total(const float* in, float* out, int n) {
  __shared__ float partial[Block];
  const int t = threadIdx.x, i = blockIdx.x * Block + t;
  partial[t] = i < n ? in[i] : 0;
  for (int step = Block / 2; step > 0; step /= 2) {
#ifndef HASTY
    __syncthreads();
#endif
    if (t < step) partial[t] += partial[t + step];
  }
  if (t == 0) atomicAdd(out, partial[0]);
}

void totalOnCpu(const float* in, float* out, int n) {
  for (int i = 0; i < n; i++) *out += in[i];
}

int main() {
  std::vector<float> host(1000, 1);
  float *in, *out;
  cudaMalloc(&in, 4000);
  cudaMallocManaged(&out, 4);
  cublasSetVector(1000, 4, host.data(), 1, in, 1);
  *out = 0;
  total<64><<<16, 64>>>(in, out, 1000);
  return cudaDeviceSynchronize() != cudaSuccess || *out != 1000;
}
