// Mathematical functions, and the intrinsics that trade accuracy for speed.
#pragma once

// The front end knows these by their C names.
#define __CLPROVE_UNARY(name)               \
  __device__ float name##f(float) noexcept; \
  __device__ double name(double) noexcept;
#define __CLPROVE_BINARY(name)                     \
  __device__ float name##f(float, float) noexcept; \
  __device__ double name(double, double) noexcept;
// clang-format off
extern "C" {
__CLPROVE_UNARY(acos) __CLPROVE_UNARY(acosh) __CLPROVE_UNARY(asin) __CLPROVE_UNARY(asinh)
__CLPROVE_UNARY(atan) __CLPROVE_UNARY(atanh) __CLPROVE_UNARY(cbrt) __CLPROVE_UNARY(ceil)
__CLPROVE_UNARY(cos) __CLPROVE_UNARY(cosh) __CLPROVE_UNARY(cospi) __CLPROVE_UNARY(erf)
__CLPROVE_UNARY(erfc) __CLPROVE_UNARY(exp) __CLPROVE_UNARY(exp10) __CLPROVE_UNARY(exp2)
__CLPROVE_UNARY(expm1) __CLPROVE_UNARY(fabs) __CLPROVE_UNARY(floor) __CLPROVE_UNARY(lgamma)
__CLPROVE_UNARY(log) __CLPROVE_UNARY(log10) __CLPROVE_UNARY(log1p) __CLPROVE_UNARY(log2)
__CLPROVE_UNARY(logb) __CLPROVE_UNARY(nearbyint) __CLPROVE_UNARY(rint) __CLPROVE_UNARY(round)
__CLPROVE_UNARY(rsqrt) __CLPROVE_UNARY(sin) __CLPROVE_UNARY(sinh) __CLPROVE_UNARY(sinpi)
__CLPROVE_UNARY(sqrt) __CLPROVE_UNARY(tan) __CLPROVE_UNARY(tanh) __CLPROVE_UNARY(tgamma)
__CLPROVE_UNARY(trunc)
__CLPROVE_BINARY(atan2) __CLPROVE_BINARY(copysign) __CLPROVE_BINARY(fdim) __CLPROVE_BINARY(fmax)
__CLPROVE_BINARY(fmin) __CLPROVE_BINARY(fmod) __CLPROVE_BINARY(hypot) __CLPROVE_BINARY(nextafter)
__CLPROVE_BINARY(pow) __CLPROVE_BINARY(remainder)
__device__ float fmaf(float, float, float) noexcept;
__device__ double fma(double, double, double) noexcept;
__device__ float ldexpf(float, int) noexcept;
__device__ double ldexp(double, int) noexcept;
__device__ float scalbnf(float, int) noexcept;
__device__ double scalbn(double, int) noexcept;
}
// clang-format on
#undef __CLPROVE_UNARY
#undef __CLPROVE_BINARY

// Host code may call those that the C library lacks.
extern "C" float rsqrtf(float) noexcept;
extern "C" double rsqrt(double) noexcept;
__CLPROVE_BOTH float rsqrt(float x) { return rsqrtf(x); }
__CLPROVE_DEVICE float sinpi(float x) { return sinpif(x); }
__CLPROVE_DEVICE float cospi(float x) { return cospif(x); }
static __CLPROVE_DEVICE float exp10(float x) { return exp10f(x); }
/// It may multiply again and again, so only a small power has a bound on its error.
#define __CLPROVE_POWER(T)                                                             \
  static __CLPROVE_DEVICE T pow(T x, int n) {                                          \
    const T power = __clprove_pown(x, n);                                              \
    return __clprove_choose((n >= -8) & (n <= 8), power,                               \
                            __clprove_imprecise(power, __CLPROVE_NAME(pow), x, T(n))); \
  }
__CLPROVE_POWER(float)
__CLPROVE_POWER(double)
#undef __CLPROVE_POWER

// `f` is the suffix of the name, and `g` that of the functions which compute it.
#define __CLPROVE_BY_FORMULA(name, formula, a, b) \
  return __clprove_imprecise(formula, __CLPROVE_NAME(name), a, b)
#define __CLPROVE_COMPOSED(T, f, g)                                                               \
  static __CLPROVE_DEVICE T frexp##f(T x, int* exponent) { return __clprove_frexp(x, exponent); } \
  static __CLPROVE_DEVICE T modf##f(T x, T* whole) { return __clprove_modf(x, whole); }           \
  static __CLPROVE_DEVICE T remquo##f(T x, T y, int* q) { return __clprove_remquo(x, y, q); }     \
  static __CLPROVE_DEVICE void sincos##f(T x, T* sine, T* cosine) {                               \
    *sine = sin##g(x);                                                                            \
    *cosine = cos##g(x);                                                                          \
  }                                                                                               \
  __CLPROVE_DEVICE void sincospi##f(T x, T* sine, T* cosine) {                                    \
    *sine = sinpi##g(x);                                                                          \
    *cosine = cospi##g(x);                                                                        \
  }                                                                                               \
  __CLPROVE_DEVICE T rcbrt##f(T x) { __CLPROVE_BY_FORMULA(rcbrt, 1 / cbrt##g(x), x, x); }         \
  __CLPROVE_DEVICE T rhypot##f(T x, T y) {                                                        \
    __CLPROVE_BY_FORMULA(rhypot, 1 / hypot##g(x, y), x, y);                                       \
  }                                                                                               \
  __CLPROVE_DEVICE T normcdf##f(T x) {                                                            \
    __CLPROVE_BY_FORMULA(normcdf, erfc##g(-x* T(0.70710678118654752440)) / 2, x, x);              \
  }                                                                                               \
  __CLPROVE_DEVICE T norm3d##f(T x, T y, T z) {                                                   \
    const T first = __clprove_imprecise(hypot##g(x, y), __CLPROVE_NAME(norm), x, y);              \
    __CLPROVE_BY_FORMULA(norm3d, hypot##g(first, z), first, z);                                   \
  }                                                                                               \
  __CLPROVE_DEVICE T norm4d##f(T x, T y, T z, T w) {                                              \
    const T first = norm3d##f(x, y, z);                                                           \
    __CLPROVE_BY_FORMULA(norm4d, hypot##g(first, w), first, w);                                   \
  }                                                                                               \
  __CLPROVE_DEVICE T rnorm3d##f(T x, T y, T z) {                                                  \
    __CLPROVE_BY_FORMULA(rnorm3d, 1 / norm3d##f(x, y, z), x, y);                                  \
  }                                                                                               \
  __CLPROVE_DEVICE T rnorm4d##f(T x, T y, T z, T w) {                                             \
    __CLPROVE_BY_FORMULA(rnorm4d, 1 / norm4d##f(x, y, z, w), x, y);                               \
  }
__CLPROVE_COMPOSED(float, f, f)
__CLPROVE_COMPOSED(float, , f)
__CLPROVE_COMPOSED(double, , )
#undef __CLPROVE_COMPOSED

#define __CLPROVE_LACKING(T, name)                     \
  static __CLPROVE_DEVICE T name(T x) {                \
    __CLPROVE_UNSUPPORTED("the function '" #name "'"); \
    return x;                                          \
  }
#define __CLPROVE_OTHERS(T, f)                                                                \
  static __CLPROVE_DEVICE long lrint##f(T x) { return rint##f(x); }                           \
  static __CLPROVE_DEVICE long long llrint##f(T x) { return rint##f(x); }                     \
  static __CLPROVE_DEVICE long lround##f(T x) { return round##f(x); }                         \
  static __CLPROVE_DEVICE long long llround##f(T x) { return round##f(x); }                   \
  static __CLPROVE_DEVICE T nan##f(const char*) { return __builtin_nan##f(""); }              \
  static __CLPROVE_DEVICE int ilogb##f(T x) {                                                 \
    return __clprove_choose((x == 0) | (x != x), -__INT_MAX__ - 1, __clprove_ilogb(x));       \
  }                                                                                           \
  __CLPROVE_LACKING(T, erfinv##f)                                                             \
  __CLPROVE_LACKING(T, erfcinv##f)                                                            \
  __CLPROVE_LACKING(T, erfcx##f)                                                              \
  __CLPROVE_LACKING(T, normcdfinv##f) __CLPROVE_LACKING(T, j0##f) __CLPROVE_LACKING(T, j1##f) \
      __CLPROVE_LACKING(T, y0##f) __CLPROVE_LACKING(T, y1##f)                                 \
          __CLPROVE_LACKING(T, cyl_bessel_i0##f) __CLPROVE_LACKING(T, cyl_bessel_i1##f)
__CLPROVE_OTHERS(float, f)
__CLPROVE_OTHERS(double, )
#undef __CLPROVE_OTHERS
#undef __CLPROVE_LACKING

static __CLPROVE_DEVICE int __isnanf(float x) { return x != x; }
static __CLPROVE_DEVICE int __isinff(float x) { return __builtin_isinf(x); }
static __CLPROVE_DEVICE int __finitef(float x) { return __builtin_isfinite(x); }
static __CLPROVE_DEVICE int __signbitf(float x) { return __builtin_signbit(x); }

/// NaN gives 0.
__CLPROVE_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

/// A fast form of `formula`, which is at most `relative * |formula| + absolute` from it where
/// `applies` holds. The bounds below are the programming guide's, plus the formula's own error.
__CLPROVE_DEVICE float __clprove_fast(unsigned name, float formula, float a, float b,
                                      float relative, float absolute, bool applies) {
  return __clprove_within(__clprove_imprecise(formula, name, a, b), formula,
                          fabsf(formula) * relative + absolute, applies);
}
static __CLPROVE_DEVICE float __expf(float x) {
  return __clprove_fast(__CLPROVE_NAME(__expf), expf(x), x, x, (7 + 1.2f * fabsf(x)) * 0x1p-23f,
                        0x1p-125f, x < 88);
}
static __CLPROVE_DEVICE float __exp10f(float x) {
  return __clprove_fast(__CLPROVE_NAME(__exp10f), exp10f(x), x, x, (7 + 3 * fabsf(x)) * 0x1p-23f,
                        0x1p-125f, x < 38);
}
#define __CLPROVE_FAST(name, absolute, applies)                                                  \
  static __CLPROVE_DEVICE float __##name(float x) {                                              \
    return __clprove_fast(__CLPROVE_NAME(__##name), name(x), x, x, 0x1p-20f, absolute, applies); \
  }
__CLPROVE_FAST(logf, 0x1p-21f, (x >= 0x1p-126f) & (x < 0x1p127f))
__CLPROVE_FAST(log2f, 0x1p-21f, (x >= 0x1p-126f) & (x < 0x1p127f))
__CLPROVE_FAST(log10f, 0x1p-21f, (x >= 0x1p-126f) & (x < 0x1p127f))
__CLPROVE_FAST(sinf, 0x1p-21f, fabsf(x) <= 3.1415925f)
__CLPROVE_FAST(cosf, 0x1p-21f, fabsf(x) <= 3.1415925f)
#undef __CLPROVE_FAST
static __CLPROVE_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
static __CLPROVE_DEVICE float __tanf(float x) { __CLPROVE_BY_FORMULA(__tanf, tanf(x), x, x); }
static __CLPROVE_DEVICE float __tanhf(float x) { __CLPROVE_BY_FORMULA(__tanhf, tanhf(x), x, x); }
/// It goes through the logarithm, so a negative base gives NaN.
static __CLPROVE_DEVICE float __powf(float x, float y) {
  __CLPROVE_BY_FORMULA(__powf, __clprove_choose(x < 0, __builtin_nanf(""), powf(x, y)), x, y);
}
__CLPROVE_DEVICE float __fdividef(float x, float y) {
  return __clprove_fast(__CLPROVE_NAME(__fdividef), x / y, x, y, 0x1p-20f, 0x1p-125f,
                        (fabsf(y) >= 0x1p-126f) & (fabsf(y) <= 0x1p126f) &
                            (fabsf(x) >= 0x1p-126f | x == 0) & (fabsf(x / y) < 0x1p127f));
}
__CLPROVE_DEVICE float fdividef(float x, float y) { return x / y; }
__CLPROVE_DEVICE float __frsqrt_rn(float x) { return 1 / sqrt(double(x)); }

__CLPROVE_DEVICE float __fadd_rn(float x, float y) { return x + y; }
__CLPROVE_DEVICE float __fsub_rn(float x, float y) { return x - y; }
__CLPROVE_DEVICE float __fmul_rn(float x, float y) { return x * y; }
__CLPROVE_DEVICE float __fdiv_rn(float x, float y) { return x / y; }
__CLPROVE_DEVICE float __frcp_rn(float x) { return 1 / x; }
__CLPROVE_DEVICE float __fsqrt_rn(float x) { return sqrtf(x); }
__CLPROVE_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
__CLPROVE_DEVICE float __fmaf_ieee_rn(float x, float y, float z) { return fmaf(x, y, z); }
__CLPROVE_DEVICE double __dadd_rn(double x, double y) { return x + y; }
__CLPROVE_DEVICE double __dsub_rn(double x, double y) { return x - y; }
__CLPROVE_DEVICE double __dmul_rn(double x, double y) { return x * y; }
__CLPROVE_DEVICE double __ddiv_rn(double x, double y) { return x / y; }
__CLPROVE_DEVICE double __drcp_rn(double x) { return 1 / x; }
__CLPROVE_DEVICE double __dsqrt_rn(double x) { return sqrt(x); }
__CLPROVE_DEVICE double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

// A product of floats is exact as a double, and a quotient or a root that is not a float is not one
// as a double either. So these round once. The others are only known to be some function.
#define __CLPROVE_DIRECTED(mode)                                                                \
  __CLPROVE_DEVICE float __fmul_##mode(float x, float y) {                                      \
    return __clprove_to_float(double(x) * y, __clprove_##mode);                                 \
  }                                                                                             \
  __CLPROVE_DEVICE float __fdiv_##mode(float x, float y) {                                      \
    return __clprove_to_float(double(x) / y, __clprove_##mode);                                 \
  }                                                                                             \
  __CLPROVE_DEVICE float __frcp_##mode(float x) { return __fdiv_##mode(1, x); }                 \
  __CLPROVE_DEVICE float __fsqrt_##mode(float x) {                                              \
    return __clprove_to_float(sqrt(double(x)), __clprove_##mode);                               \
  }                                                                                             \
  __CLPROVE_DEVICE float __fadd_##mode(float x, float y) {                                      \
    __CLPROVE_BY_FORMULA(__fadd_##mode, __clprove_to_float(double(x) + y, __clprove_##mode), x, \
                         y);                                                                    \
  }                                                                                             \
  __CLPROVE_DEVICE float __fsub_##mode(float x, float y) { return __fadd_##mode(x, -y); }       \
  __CLPROVE_DEVICE float __fmaf_##mode(float x, float y, float z) {                             \
    const double product = double(x) * y;                                                       \
    return __clprove_to_float(                                                                  \
        __clprove_imprecise(product + z, __CLPROVE_NAME(__fmaf_##mode), product, double(z)),    \
        __clprove_##mode);                                                                      \
  }                                                                                             \
  __CLPROVE_DEVICE double __dadd_##mode(double x, double y) {                                   \
    __CLPROVE_BY_FORMULA(__dadd_##mode, x + y, x, y);                                           \
  }                                                                                             \
  __CLPROVE_DEVICE double __dsub_##mode(double x, double y) { return __dadd_##mode(x, -y); }    \
  __CLPROVE_DEVICE double __dmul_##mode(double x, double y) {                                   \
    __CLPROVE_BY_FORMULA(__dmul_##mode, x* y, x, y);                                            \
  }                                                                                             \
  __CLPROVE_DEVICE double __ddiv_##mode(double x, double y) {                                   \
    __CLPROVE_BY_FORMULA(__ddiv_##mode, x / y, x, y);                                           \
  }                                                                                             \
  __CLPROVE_DEVICE double __drcp_##mode(double x) { return __ddiv_##mode(1, x); }               \
  __CLPROVE_DEVICE double __dsqrt_##mode(double x) {                                            \
    __CLPROVE_BY_FORMULA(__dsqrt_##mode, sqrt(x), x, x);                                        \
  }                                                                                             \
  __CLPROVE_DEVICE double __fma_##mode(double x, double y, double z) {                          \
    __CLPROVE_BY_FORMULA(__fma_##mode, fma(x, y, z), __dmul_##mode(x, y), z);                   \
  }
__CLPROVE_DIRECTED(rz)
__CLPROVE_DIRECTED(ru)
__CLPROVE_DIRECTED(rd)
#undef __CLPROVE_DIRECTED
