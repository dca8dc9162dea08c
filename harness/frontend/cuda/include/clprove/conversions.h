// Conversions with a rounding mode, and reinterpretations. Those to an integer saturate.
#pragma once

#define __CLPROVE_EACH_ROUNDING(F) F(rn) F(rz) F(ru) F(rd)

/// What NaN becomes: 0 if both types have at most 32 bits, and else only the highest bit.
template <class To, class From>
__CLPROVE_BOTH To __clprove_unless_nan(From x, To converted) {
  if constexpr (sizeof(To) < 8 && sizeof(From) < 8) return converted;
  return __clprove_choose(x != x, To(1ULL << (8 * sizeof(To) - 1)), converted);
}

#define __CLPROVE_TO_INTEGER(from, name, To, saturating, mode)                             \
  __CLPROVE_DEVICE To __##from##2##name##_##mode(from x) {                                 \
    return __clprove_unless_nan(                                                           \
        x, __clprove_convert_##saturating##_sat(__clprove_to_whole(x, __clprove_##mode))); \
  }
#define __CLPROVE_TO_FLOAT(name, From, to, mode)         \
  __CLPROVE_DEVICE to __##name##2##to##_##mode(From x) { \
    return __clprove_to_##to(x, __clprove_##mode);       \
  }
#define __CLPROVE_CONVERSIONS(mode)                                  \
  __CLPROVE_TO_INTEGER(float, int, int, int, mode)                   \
  __CLPROVE_TO_INTEGER(float, uint, unsigned, uint, mode)            \
  __CLPROVE_TO_INTEGER(float, ll, long long, long, mode)             \
  __CLPROVE_TO_INTEGER(float, ull, unsigned long long, ulong, mode)  \
  __CLPROVE_TO_INTEGER(double, int, int, int, mode)                  \
  __CLPROVE_TO_INTEGER(double, uint, unsigned, uint, mode)           \
  __CLPROVE_TO_INTEGER(double, ll, long long, long, mode)            \
  __CLPROVE_TO_INTEGER(double, ull, unsigned long long, ulong, mode) \
  __CLPROVE_TO_FLOAT(int, int, float, mode)                          \
  __CLPROVE_TO_FLOAT(uint, unsigned, float, mode)                    \
  __CLPROVE_TO_FLOAT(ll, long long, float, mode)                     \
  __CLPROVE_TO_FLOAT(ull, unsigned long long, float, mode)           \
  __CLPROVE_TO_FLOAT(double, double, float, mode)                    \
  __CLPROVE_TO_FLOAT(ll, long long, double, mode)                    \
  __CLPROVE_TO_FLOAT(ull, unsigned long long, double, mode)
__CLPROVE_EACH_ROUNDING(__CLPROVE_CONVERSIONS)
#undef __CLPROVE_CONVERSIONS
#undef __CLPROVE_TO_FLOAT
#undef __CLPROVE_TO_INTEGER

__CLPROVE_DEVICE double __int2double_rn(int x) { return x; }
__CLPROVE_DEVICE double __uint2double_rn(unsigned x) { return x; }

__CLPROVE_DEVICE int __float_as_int(float x) { return __clprove_bits(x); }
__CLPROVE_DEVICE unsigned __float_as_uint(float x) { return __clprove_bits(x); }
__CLPROVE_DEVICE float __int_as_float(int x) { return __clprove_bits(unsigned(x)); }
__CLPROVE_DEVICE float __uint_as_float(unsigned x) { return __clprove_bits(x); }
__CLPROVE_DEVICE long long __double_as_longlong(double x) { return __clprove_bits(x); }
__CLPROVE_DEVICE double __longlong_as_double(long long x) {
  return __clprove_bits(static_cast<unsigned long long>(x));
}
__CLPROVE_DEVICE int __double2hiint(double x) { return __clprove_bits(x) >> 32; }
__CLPROVE_DEVICE int __double2loint(double x) { return __clprove_bits(x); }
__CLPROVE_DEVICE double __hiloint2double(int high, int low) {
  return __clprove_bits(static_cast<unsigned long long>(high) << 32 | unsigned(low));
}
