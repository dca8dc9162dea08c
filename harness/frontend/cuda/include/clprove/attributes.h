// CUDA's keywords and predefined macros.
#pragma once

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __NVCC__
#define __NVCC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 0
#endif
#ifndef CUDART_VERSION
#define CUDART_VERSION 12040
#endif
// Programs test these to learn whether the runtime's declarations are there.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __CLPROVE_LAUNCH_BOUNDS(threads, ...) __attribute__((launch_bounds(threads)))
#define __launch_bounds__(...) __CLPROVE_LAUNCH_BOUNDS((__CLPROVE_FIRST(__VA_ARGS__)), )
#define __maxnreg__(n)
#define __cluster_dims__(...) __attribute__((section("__clprove_clusters")))
#define __grid_constant__
#define CUDARTAPI
#define CUDART_CB

// A template's arguments may hold commas, so the compiler picks the first, not the preprocessor.
#define __CLPROVE_FIRST(...) __clprove_first(__VA_ARGS__)
constexpr long long __clprove_first(long long first, long long = 0, long long = 0) { return first; }

#define __CLPROVE_DEVICE __device__ inline
#define __CLPROVE_BOTH __host__ __device__ inline
