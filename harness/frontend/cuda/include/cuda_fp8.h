// 8-bit floats. They may be copied; to convert one is unsupported.
#pragma once
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

template <class To>
__CLPROVE_BOTH To __clprove_fp8() {
  __CLPROVE_UNSUPPORTED("a conversion of an 8-bit float");
  return To();
}

#define __CLPROVE_FP8(name, Storage)                                         \
  struct name {                                                              \
    Storage __x;                                                             \
    name() = default;                                                        \
    template <class... From>                                                 \
    __CLPROVE_BOTH explicit name(From...) : __x(__clprove_fp8<Storage>()) {} \
    template <class To>                                                      \
    __CLPROVE_BOTH explicit operator To() const {                            \
      return __clprove_fp8<To>();                                            \
    }                                                                        \
  };
#define __CLPROVE_FP8_FORMATS(n)                             \
  __CLPROVE_FP8(__nv_fp8##n##_e4m3, __nv_fp8##n##_storage_t) \
  __CLPROVE_FP8(__nv_fp8##n##_e5m2, __nv_fp8##n##_storage_t)
__CLPROVE_FP8_FORMATS()
__CLPROVE_FP8_FORMATS(x2)
__CLPROVE_FP8_FORMATS(x4)
#undef __CLPROVE_FP8_FORMATS
#undef __CLPROVE_FP8

#define __CLPROVE_FP8(name, To)                \
  template <class... From>                     \
  __CLPROVE_BOTH To __nv_cvt_##name(From...) { \
    return __clprove_fp8<To>();                \
  }
__CLPROVE_FP8(float_to_fp8, __nv_fp8_storage_t)
__CLPROVE_FP8(double_to_fp8, __nv_fp8_storage_t)
__CLPROVE_FP8(halfraw_to_fp8, __nv_fp8_storage_t)
__CLPROVE_FP8(bfloat16raw_to_fp8, __nv_fp8_storage_t)
__CLPROVE_FP8(float2_to_fp8x2, __nv_fp8x2_storage_t)
__CLPROVE_FP8(halfraw2_to_fp8x2, __nv_fp8x2_storage_t)
__CLPROVE_FP8(bfloat16raw2_to_fp8x2, __nv_fp8x2_storage_t)
__CLPROVE_FP8(fp8_to_halfraw, __half_raw)
__CLPROVE_FP8(fp8x2_to_halfraw2, __half2_raw)
#undef __CLPROVE_FP8
