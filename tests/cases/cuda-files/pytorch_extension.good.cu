// An extension for PyTorch, whose headers are missing.
// check: --grid 2 --block 32 --arg n=50 --buffer x=n --buffer scale=1
// expect: proved
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

using namespace at;
using torch::Tensor;

static Tensor scale;
Tensor twice(Tensor t) { return t * 2; }
__device__ float twice(float v) { return v + v; }

__global__ void apply(float* x, const float* scale, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = twice(x[i]) * *scale;
}

void apply(Tensor x) {
  TORCH_CHECK(x.is_cuda(), "x must be on the device");
#if TORCH_VERSION_MAJOR >= 2
  const auto stream = at::cuda::getCurrentCUDAStream();
#endif
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "apply", [&] {
    apply<<<2, 32, 0, stream>>>(x.data_ptr<scalar_t>(), scale.data_ptr<float>(), x.numel());
  });
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("apply", &apply); }
