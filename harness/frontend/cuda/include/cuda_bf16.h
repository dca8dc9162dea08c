// bfloat16 numbers: the upper halves of floats. A proof sees them as bits.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

struct __nv_bfloat16_raw {
  unsigned short x;
};

struct __nv_bfloat16 {
  unsigned short __x;

  __nv_bfloat16() = default;
  __CLPROVE_BOTH constexpr __nv_bfloat16(const __nv_bfloat16_raw& raw) : __x(raw.x) {}
  __CLPROVE_BOTH operator __nv_bfloat16_raw() const { return {__x}; }
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
  __CLPROVE_BOTH explicit __nv_bfloat16(__half x) : __x(__narrow(float(x.__x), __clprove_rn)) {}
  __CLPROVE_NUMBER_CONVERSIONS(__nv_bfloat16)
#endif

  static __CLPROVE_BOTH float __widen(unsigned short x) {
    return __clprove_bits(unsigned(x) << 16);
  }

  static __CLPROVE_BOTH unsigned short __narrow(float x, int mode) {
    const unsigned bits = __clprove_bits(x), sign = bits >> 31;
    const unsigned carry = mode == __clprove_rn   ? 0x7fff + (bits >> 16 & 1)
                           : mode == __clprove_ru ? 0xffff * (1 - sign)
                           : mode == __clprove_rd ? 0xffff * sign
                                                  : 0;
    return __clprove_choose(x != x, 0x7fffU, (bits + carry) >> 16);
  }
  /// A wider number goes to the odd one of its neighbouring floats, which then rounds as it would.
  template <class T>
  static __CLPROVE_BOTH unsigned short __narrow(T x, int mode) {
    const bool isInexact = __clprove_bits(__clprove_to_float(x, __clprove_rd)) !=
                           __clprove_bits(__clprove_to_float(x, __clprove_ru));
    return __narrow(__clprove_bits(__clprove_bits(__clprove_to_float(x, __clprove_rz)) | isInexact),
                    mode);
  }

  /// The product is exact as a double. The sum goes to the odd neighbour too, by its exact error.
  static __CLPROVE_BOTH double __fma(float a, float b, float c) {
    const double product = double(a) * b, sum = product + c, part = sum - product;
    const double error = (product - (sum - part)) + (c - part);
    const unsigned long long bits = __clprove_bits(sum);
    const bool isInexact = (error < 0) | (error > 0);
    return __clprove_bits((bits - (isInexact & ((error < 0) != (sum < 0)))) | isInexact);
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
#define __CLPROVE_NARROW(x, mode) __nv_bfloat16(__nv_bfloat16_raw{__nv_bfloat16::__narrow(x, mode)})
#define __CLPROVE_FMA(a, b, c) \
  __nv_bfloat16::__fma(__CLPROVE_WIDE(a), __CLPROVE_WIDE(b), __CLPROVE_WIDE(c))
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __CLPROVE_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __CLPROVE_HAS_PAIR_OPERATORS 1
#endif
#include "clprove/narrow_floats.h"

__CLPROVE_DEVICE __nv_bfloat16 atomicAdd(__nv_bfloat16* cell, __nv_bfloat16 value) {
  unsigned short seen =
      __clprove_atomic_load_explicit(&cell->__x, __ATOMIC_RELAXED, __clprove_device);
  unsigned short old;
  do {
    old = seen;
    seen = atomicCAS(&cell->__x, old, __hadd(__ushort_as_bfloat16(old), value).__x);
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
