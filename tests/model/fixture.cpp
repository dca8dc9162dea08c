#include "fixture.hpp"

#include "driver/pipeline.hpp"
#include "model/jobs.hpp"
#include "support/error.hpp"

namespace clprove::test {
namespace {

constexpr const char* kKernels = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#ifndef STEP
#define STEP 1
#endif
typedef struct { int count; float scale; } Params;
kernel void copy(global const int* in, global int* out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}
kernel void step_up(global uint* data) { data[get_global_id(0)] += STEP; }
kernel void fill(global short* out, short value) { out[get_global_id(0)] = value; }
kernel void scale(global float4* data, float factor, local float* unused) { data[0] *= factor; }
kernel void unpack(Params params, int2 pair, global float* out) {
  out[0] = params.scale;
  out[1] = params.count + pair.y;
}
kernel void widen(global const half* in, global float* out) { out[0] = vload_half(0, in); }
kernel void sneak(global const int* in) { *(global int*)in = 1; }
kernel void optional(global int* maybe, global int* out) { out[0] = maybe ? 1 : 2; }
)";

constexpr const char* kCudaKernels = R"(
namespace demo {
template <int Step, class T>
__global__ void step_up(T* data) {
  data[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] += Step;
}
}
__global__ void mirror(int* data) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
struct Job { const int* in; int offset; int* out; };
__global__ void offset(Job job) { job.out[threadIdx.x] = job.in[threadIdx.x] ^ job.offset; }
__device__ unsigned total = 5;
__global__ void count(unsigned* out) { *out = ++total; }
)";

driver::Compiler& compiler() {
  static driver::Compiler shared;
  return shared;
}

}  // namespace

std::vector<driver::Job> jobsOf(Body body) {
  const auto load = [](const std::string& file) {
    return Program{languageOf(file), file, file == "k.cu" ? kCudaKernels : kKernels};
  };
  return model::jobsOf({"m", "", body, {"m.cpp", 1}}, load, {});
}

plan::Plan planOf(Body body) { return jobsOf(body).front().makePlan(compiler()); }

std::string errorOf(Body body) {
  try {
    planOf(body);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

plan::Result resultOf(Body body) { return driver::run(jobsOf(body), {}).back(); }

}  // namespace clprove::test
