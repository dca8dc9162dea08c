// Minima and maxima, and the integer intrinsics.
#pragma once

#define __CLPROVE_EXTREMA(Result, A, B, f)                                                 \
  __CLPROVE_BOTH Result min(A a, B b) { return __clprove_##f##min((Result)a, (Result)b); } \
  __CLPROVE_BOTH Result max(A a, B b) { return __clprove_##f##max((Result)a, (Result)b); }
#define __CLPROVE_OF_EACH_SIGN(T)                         \
  __CLPROVE_EXTREMA(T, T, T, )                            \
  __CLPROVE_EXTREMA(unsigned T, unsigned T, unsigned T, ) \
  __CLPROVE_EXTREMA(unsigned T, T, unsigned T, )          \
  __CLPROVE_EXTREMA(unsigned T, unsigned T, T, )
__CLPROVE_OF_EACH_SIGN(int)
__CLPROVE_OF_EACH_SIGN(long)
__CLPROVE_OF_EACH_SIGN(long long)
__CLPROVE_EXTREMA(float, float, float, f)
__CLPROVE_EXTREMA(double, double, double, f)
__CLPROVE_EXTREMA(double, float, double, f)
__CLPROVE_EXTREMA(double, double, float, f)
#undef __CLPROVE_OF_EACH_SIGN
#undef __CLPROVE_EXTREMA

#define __CLPROVE_BINARY(name, T, primitive) \
  __CLPROVE_BOTH T name(T a, T b) { return __clprove_##primitive(a, b); }
__CLPROVE_BINARY(umin, unsigned, min)
__CLPROVE_BINARY(umax, unsigned, max)
__CLPROVE_BINARY(llmin, long long, min)
__CLPROVE_BINARY(llmax, long long, max)
__CLPROVE_BINARY(ullmin, unsigned long long, min)
__CLPROVE_BINARY(ullmax, unsigned long long, max)
__CLPROVE_BINARY(__mulhi, int, mul_hi)
__CLPROVE_BINARY(__umulhi, unsigned, mul_hi)
__CLPROVE_BINARY(__mul64hi, long long, mul_hi)
__CLPROVE_BINARY(__umul64hi, unsigned long long, mul_hi)
__CLPROVE_BINARY(__hadd, int, hadd)
__CLPROVE_BINARY(__uhadd, unsigned, hadd)
__CLPROVE_BINARY(__rhadd, int, rhadd)
__CLPROVE_BINARY(__urhadd, unsigned, rhadd)
#undef __CLPROVE_BINARY

__CLPROVE_DEVICE int __popc(unsigned x) { return __clprove_popcount(x); }
__CLPROVE_DEVICE int __popcll(unsigned long long x) { return __clprove_popcount(x); }
__CLPROVE_DEVICE int __clz(int x) { return __clprove_clz(x); }
__CLPROVE_DEVICE int __clzll(long long x) { return __clprove_clz(x); }
__CLPROVE_DEVICE int __ffs(int x) { return __clprove_choose(x == 0, 0, __clprove_ctz(x) + 1); }
__CLPROVE_DEVICE int __ffsll(long long x) {
  return __clprove_choose(x == 0, 0, int(__clprove_ctz(x)) + 1);
}
__CLPROVE_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__CLPROVE_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

__CLPROVE_DEVICE unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}
__CLPROVE_DEVICE int __mul24(int a, int b) {
  return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8);
}
__CLPROVE_DEVICE unsigned __sad(int a, int b, unsigned c) { return __clprove_abs_diff(a, b) + c; }
__CLPROVE_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned c) {
  return __clprove_abs_diff(a, b) + c;
}

__CLPROVE_DEVICE unsigned long long __clprove_pair(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}
__CLPROVE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __clprove_pair(low, high) << min(shift, 32U) >> 32;
}
__CLPROVE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return __clprove_pair(low, high) >> min(shift, 32U);
}
__CLPROVE_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __clprove_pair(low, high) << (shift & 31) >> 32;
}
__CLPROVE_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __clprove_pair(low, high) >> (shift & 31);
}
__CLPROVE_DEVICE unsigned __clprove_byte(unsigned long long bytes, unsigned selector) {
  return bytes >> 8 * (selector & 7) & 0xff;
}
__CLPROVE_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  const unsigned long long bytes = __clprove_pair(x, y);
  return __clprove_byte(bytes, s) | __clprove_byte(bytes, s >> 4) << 8 |
         __clprove_byte(bytes, s >> 8) << 16 | __clprove_byte(bytes, s >> 12) << 24;
}

/// Part `at` of a word that is packed with values of type T.
template <class T>
__CLPROVE_DEVICE int __clprove_part(unsigned word, unsigned at) {
  return T(word >> 8 * sizeof(T) * at);
}

#define __CLPROVE_DOTS(T, Byte, Short, Bytes, Shorts)                               \
  __CLPROVE_DEVICE T __dp4a(T a, T b, T c) {                                        \
    return unsigned(c) + __clprove_part<Byte>(a, 0) * __clprove_part<Byte>(b, 0) +  \
           __clprove_part<Byte>(a, 1) * __clprove_part<Byte>(b, 1) +                \
           __clprove_part<Byte>(a, 2) * __clprove_part<Byte>(b, 2) +                \
           __clprove_part<Byte>(a, 3) * __clprove_part<Byte>(b, 3);                 \
  }                                                                                 \
  __CLPROVE_DEVICE T __dp2a_lo(T a, T b, T c) {                                     \
    return unsigned(c) + __clprove_part<Short>(a, 0) * __clprove_part<Byte>(b, 0) + \
           __clprove_part<Short>(a, 1) * __clprove_part<Byte>(b, 1);                \
  }                                                                                 \
  __CLPROVE_DEVICE T __dp2a_hi(T a, T b, T c) { return __dp2a_lo(a, b >> 16, c); }  \
  __CLPROVE_DEVICE T __dp4a(Bytes a, Bytes b, T c) {                                \
    return unsigned(c) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;             \
  }                                                                                 \
  __CLPROVE_DEVICE T __dp2a_lo(Shorts a, Bytes b, T c) {                            \
    return unsigned(c) + a.x * b.x + a.y * b.y;                                     \
  }                                                                                 \
  __CLPROVE_DEVICE T __dp2a_hi(Shorts a, Bytes b, T c) {                            \
    return unsigned(c) + a.x * b.z + a.y * b.w;                                     \
  }
__CLPROVE_DOTS(int, signed char, short, char4, short2)
__CLPROVE_DOTS(unsigned, unsigned char, unsigned short, uchar4, ushort2)
#undef __CLPROVE_DOTS

// The SIMD intrinsics apply a formula in `a` and `b` to each part. `low` and `high` bound a part.
#define __CLPROVE_PARTS(name, T, formula, combine)                                           \
  __CLPROVE_DEVICE unsigned name(unsigned x, unsigned y) {                                   \
    constexpr int bits = 8 * sizeof(T), ones = (1 << bits) - 1;                              \
    [[maybe_unused]] constexpr int low = (T)-1 < 0 ? -(ones + 1) / 2 : 0, high = low + ones; \
    unsigned result = 0;                                                                     \
    for (int at = 0; at < 32 / bits; ++at) {                                                 \
      const int a = __clprove_part<T>(x, at), b = __clprove_part<T>(y, at);                  \
      result += unsigned((formula)&ones) combine;                                            \
    }                                                                                        \
    return result;                                                                           \
  }
#define __CLPROVE_SIMD(name, sign, formula)                   \
  __CLPROVE_PARTS(name##2, sign short, formula, << bits * at) \
  __CLPROVE_PARTS(name##4, sign char, formula, << bits * at)
#define __CLPROVE_SIMD_TEST(name, sign, test) \
  __CLPROVE_SIMD(__vcmp##name, sign, -(test)) __CLPROVE_SIMD(__vset##name, sign, test)
#define __CLPROVE_SIMD_BY_SIGN(s, saturated, sign)                    \
  __CLPROVE_SIMD(__vadd##saturated, sign, min(max(a + b, low), high)) \
  __CLPROVE_SIMD(__vsub##saturated, sign, min(max(a - b, low), high)) \
  __CLPROVE_SIMD(__vabsdiff##s, sign, __clprove_abs(a - b))           \
  __CLPROVE_SIMD(__vmin##s, sign, min(a, b))                          \
  __CLPROVE_SIMD(__vmax##s, sign, max(a, b))                          \
  __CLPROVE_SIMD(__vavg##s, sign, (a + b + (a + b >= 0)) >> 1)        \
  __CLPROVE_PARTS(__vsad##s##2, sign short, __clprove_abs(a - b), )   \
  __CLPROVE_PARTS(__vsad##s##4, sign char, __clprove_abs(a - b), )    \
  __CLPROVE_SIMD_TEST(ge##s, sign, a >= b)                            \
  __CLPROVE_SIMD_TEST(gt##s, sign, a > b)                             \
  __CLPROVE_SIMD_TEST(le##s, sign, a <= b)                            \
  __CLPROVE_SIMD_TEST(lt##s, sign, a < b)
__CLPROVE_SIMD_BY_SIGN(s, ss, signed)
__CLPROVE_SIMD_BY_SIGN(u, us, unsigned)
__CLPROVE_SIMD(__vadd, unsigned, a + b)
__CLPROVE_SIMD(__vsub, unsigned, a - b)
__CLPROVE_SIMD(__vhaddu, unsigned, (a + b) >> 1)
__CLPROVE_SIMD_TEST(eq, unsigned, a == b)
__CLPROVE_SIMD_TEST(ne, unsigned, a != b)
#undef __CLPROVE_SIMD_BY_SIGN
#undef __CLPROVE_SIMD_TEST
#undef __CLPROVE_SIMD
#undef __CLPROVE_PARTS

#define __CLPROVE_SIMD_UNARY(n)                                                    \
  __CLPROVE_DEVICE unsigned __vneg##n(unsigned x) { return __vsub##n(0, x); }      \
  __CLPROVE_DEVICE unsigned __vnegss##n(unsigned x) { return __vsubss##n(0, x); }  \
  __CLPROVE_DEVICE unsigned __vabs##n(unsigned x) { return __vabsdiffs##n(x, 0); } \
  __CLPROVE_DEVICE unsigned __vabsss##n(unsigned x) { return __vmaxs##n(x, __vnegss##n(x)); }
__CLPROVE_SIMD_UNARY(2)
__CLPROVE_SIMD_UNARY(4)
#undef __CLPROVE_SIMD_UNARY
