// Of the driver's interface, what kernels and their headers mention.
#pragma once

#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif

using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUtexObject = unsigned long long;
using CUsurfObject = unsigned long long;
using CUstream = cudaStream_t;
using CUevent = cudaEvent_t;
using CUcontext = struct CUctx_st*;
using CUmodule = struct CUmod_st*;
using CUfunction = struct CUfunc_st*;
enum CUresult { CUDA_SUCCESS };
struct alignas(64) CUtensorMap {
  unsigned long long opaque[16];
};
