// Half-precision numbers.
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

// Clang is told that functions may take and give `__fp16`.
__CLPROVE_OF_NUMBER(__fp16)
__CLPROVE_OF_FLOAT(__fp16)
#define __CLPROVE_DECLARE(T) __CLPROVE_PRIMITIVE __fp16 __clprove_to_half(T, int rounding);
__CLPROVE_EACH_NUMBER(__CLPROVE_DECLARE)
__CLPROVE_DECLARE(__fp16)
#undef __CLPROVE_DECLARE
__CLPROVE_PRIMITIVE unsigned short __clprove_bits(__fp16);
__CLPROVE_PRIMITIVE __fp16 __clprove_bits(unsigned short);

#include "clprove/narrow_types.h"

struct __half_raw {
  unsigned short x;
};

struct __half {
  __fp16 __x;

  __half() = default;
  __CLPROVE_BOTH constexpr __half(const __half_raw& raw)
      : __x(__builtin_is_constant_evaluated() ? __builtin_bit_cast(__fp16, raw.x)
                                              : __clprove_bits(raw.x)) {}
  __CLPROVE_BOTH operator __half_raw() const { return {__clprove_bits(__x)}; }
#ifndef __CUDA_NO_HALF_CONVERSIONS__
  __CLPROVE_NUMBER_CONVERSIONS(__half)
#endif

  template <class T>
  static __CLPROVE_BOTH __fp16 __narrow(T x, int mode) {
    return __clprove_to_half(x, mode);
  }
  static __CLPROVE_BOTH float __widen(__fp16 x) { return x; }
  static __CLPROVE_BOTH __half __holding(__fp16 x) {
    __half result;
    result.__x = x;
    return result;
  }
};
__CLPROVE_PAIR_OF(__half2, __half)

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

#define __CLPROVE_T __half
#define __CLPROVE_PAIR __half2
#define __CLPROVE_WORD half
#define __CLPROVE_WORD2 half2
#define __CLPROVE_WIDE(x) float((x).__x)
#define __CLPROVE_NARROW(x, mode) __half::__holding(__clprove_to_half(x, mode))
#define __CLPROVE_FMA(a, b, c) __clprove_fma(a.__x, b.__x, c.__x)
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __CLPROVE_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __CLPROVE_HAS_PAIR_OPERATORS 1
#endif
#include "clprove/narrow_floats.h"

__CLPROVE_DEVICE __half atomicAdd(__half* cell, __half value) {
  return __half::__holding(__clprove_atomic_fetch_add_explicit(&cell->__x, value.__x,
                                                               __ATOMIC_RELAXED, __clprove_device));
}

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
