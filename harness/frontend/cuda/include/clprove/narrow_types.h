// The members that the half and bfloat16 structs share.
#pragma once

template <class T>
__CLPROVE_BOTH T __clprove_saturate(T x) {
  return __clprove_fmin(__clprove_fmax(x, T(0)), T(1));
}
/// NaN stays.
template <class T>
__CLPROVE_BOTH T __clprove_relu(T x) {
  return __clprove_choose(x < T(0), T(0), x);
}

/// For a struct with `__x`, and static `__narrow` and `__widen` that make and read it.
#define __CLPROVE_CONVERTS(Self, Other, widened)                                         \
  __CLPROVE_BOTH Self(Other x) : __x(__narrow(static_cast<widened>(x), __clprove_rn)) {} \
  __CLPROVE_BOTH Self& operator=(Other x) {                                              \
    __x = Self(x).__x;                                                                   \
    return *this;                                                                        \
  }
#define __CLPROVE_TRUNCATES(Integer, saturating)                                   \
  __CLPROVE_BOTH operator Integer() const {                                        \
    const float wide = __widen(__x);                                               \
    return __clprove_unless_nan(wide, __clprove_convert_##saturating##_sat(wide)); \
  }
#define __CLPROVE_BYTE(Byte, low, high)                                         \
  __CLPROVE_BOTH operator Byte() const {                                        \
    return min(max(__clprove_convert_int_sat(float(__widen(__x))), low), high); \
  }
#define __CLPROVE_NUMBER_CONVERSIONS(Self)                           \
  __CLPROVE_CONVERTS(Self, float, float)                             \
  __CLPROVE_CONVERTS(Self, double, double)                           \
  __CLPROVE_CONVERTS(Self, short, int)                               \
  __CLPROVE_CONVERTS(Self, unsigned short, int)                      \
  __CLPROVE_CONVERTS(Self, int, int)                                 \
  __CLPROVE_CONVERTS(Self, unsigned, unsigned)                       \
  __CLPROVE_CONVERTS(Self, long, long long)                          \
  __CLPROVE_CONVERTS(Self, unsigned long, unsigned long long)        \
  __CLPROVE_CONVERTS(Self, long long, long long)                     \
  __CLPROVE_CONVERTS(Self, unsigned long long, unsigned long long)   \
  __CLPROVE_BOTH operator float() const { return __widen(__x); }     \
  __CLPROVE_BOTH operator bool() const { return __widen(__x) != 0; } \
  __CLPROVE_BYTE(char, -128, 127)                                    \
  __CLPROVE_BYTE(signed char, -128, 127)                             \
  __CLPROVE_BYTE(unsigned char, 0, 255)                              \
  __CLPROVE_TRUNCATES(short, short)                                  \
  __CLPROVE_TRUNCATES(unsigned short, ushort)                        \
  __CLPROVE_TRUNCATES(int, int)                                      \
  __CLPROVE_TRUNCATES(unsigned, uint)                                \
  __CLPROVE_TRUNCATES(long, long)                                    \
  __CLPROVE_TRUNCATES(unsigned long, ulong)                          \
  __CLPROVE_TRUNCATES(long long, long)                               \
  __CLPROVE_TRUNCATES(unsigned long long, ulong)

#define __CLPROVE_PAIR_OF(Pair, One)                                                         \
  struct __align__(4) Pair##_raw {                                                           \
    unsigned short x, y;                                                                     \
  };                                                                                         \
  struct __align__(4) Pair {                                                                 \
    One x, y;                                                                                \
    Pair() = default;                                                                        \
    __CLPROVE_BOTH constexpr Pair(const One& x, const One& y) : x(x), y(y) {}                \
    __CLPROVE_BOTH Pair(const Pair##_raw& raw) : x(One##_raw{raw.x}), y(One##_raw{raw.y}) {} \
    __CLPROVE_BOTH operator Pair##_raw() const { return {One##_raw(x).x, One##_raw(y).x}; }  \
  };
