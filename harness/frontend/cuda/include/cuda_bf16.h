// bfloat16 numbers: the upper halves of floats.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

// Clang has no such type for a GPU. The front end reads a vector of one half as one.
using __clprove_bfloat = __fp16 __attribute__((ext_vector_type(1)));
#define __CLPROVE_DECLARE(T) \
  __CLPROVE_PRIMITIVE __clprove_bfloat __clprove_to_bfloat(T, int rounding);
__CLPROVE_EACH_NUMBER(__CLPROVE_DECLARE)
#undef __CLPROVE_DECLARE
__CLPROVE_PRIMITIVE float __clprove_from_bfloat(__clprove_bfloat);
__CLPROVE_PRIMITIVE __clprove_bfloat __clprove_bfloat_fma(__clprove_bfloat, __clprove_bfloat,
                                                          __clprove_bfloat);
__CLPROVE_PRIMITIVE __clprove_bfloat __clprove_warp_shuffle(unsigned, unsigned, __clprove_bfloat,
                                                            unsigned, unsigned, int);
__CLPROVE_PRIMITIVE unsigned short __clprove_bits(__clprove_bfloat);
__CLPROVE_PRIMITIVE __clprove_bfloat __clprove_bits(short);

struct __nv_bfloat16_raw {
  unsigned short x;
};

struct __nv_bfloat16 {
  __clprove_bfloat __x;

  __nv_bfloat16() = default;
  __CLPROVE_BOTH constexpr __nv_bfloat16(const __nv_bfloat16_raw& raw)
      : __x(__builtin_is_constant_evaluated() ? __clprove_bfloat{__builtin_bit_cast(__fp16, raw.x)}
                                              : __clprove_bits(short(raw.x))) {}
  __CLPROVE_BOTH operator __nv_bfloat16_raw() const { return {__clprove_bits(__x)}; }
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
  __CLPROVE_BOTH explicit __nv_bfloat16(__half x) : __x(__narrow(float(x.__x), __clprove_rn)) {}
  __CLPROVE_NUMBER_CONVERSIONS(__nv_bfloat16)
#endif

  template <class T>
  static __CLPROVE_BOTH __clprove_bfloat __narrow(T x, int mode) {
    return __clprove_to_bfloat(x, mode);
  }
  static __CLPROVE_BOTH float __widen(__clprove_bfloat x) { return __clprove_from_bfloat(x); }
  static __CLPROVE_BOTH __nv_bfloat16 __holding(__clprove_bfloat x) {
    __nv_bfloat16 result;
    result.__x = x;
    return result;
  }
};
__CLPROVE_PAIR_OF(__nv_bfloat162, __nv_bfloat16)

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define __CLPROVE_T __nv_bfloat16
#define __CLPROVE_PAIR __nv_bfloat162
#define __CLPROVE_WORD bfloat16
#define __CLPROVE_WORD2 bfloat162
#define __CLPROVE_WIDE(x) __nv_bfloat16::__widen((x).__x)
#define __CLPROVE_NARROW(x, mode) __nv_bfloat16::__holding(__clprove_to_bfloat(x, mode))
#define __CLPROVE_FMA(a, b, c) __clprove_from_bfloat(__clprove_bfloat_fma(a.__x, b.__x, c.__x))
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __CLPROVE_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __CLPROVE_HAS_PAIR_OPERATORS 1
#endif
#include "clprove/narrow_floats.h"

__CLPROVE_DEVICE __nv_bfloat16 atomicAdd(__nv_bfloat16* cell, __nv_bfloat16 value) {
  auto* bits = reinterpret_cast<unsigned short*>(cell);
  unsigned short seen = __clprove_atomic_load_explicit(bits, __ATOMIC_RELAXED, __clprove_device);
  unsigned short old;
  do {
    old = seen;
    seen = atomicCAS(bits, old, __bfloat16_as_ushort(__hadd(__ushort_as_bfloat16(old), value)));
  } while (seen != old);
  return __ushort_as_bfloat16(old);
}

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
