// What half and bfloat16 numbers, and their pairs, have in common.
//
// This file is read once for each. Before it come the macros below, the two structs, and the
// functions that the macros name.
//   __CLPROVE_T, __CLPROVE_PAIR    the types
//   __CLPROVE_WORD, __CLPROVE_WORD2  how the names of conversions spell them
//   __CLPROVE_WIDE(x)              x as a float
//   __CLPROVE_NARROW(x, mode)      any number, rounded once
//   __CLPROVE_FMA(a, b, c)         in a type from which narrowing it is the only rounding
//   __CLPROVE_HAS_OPERATORS, __CLPROVE_HAS_PAIR_OPERATORS

#define __CLPROVE_PASTE(a, b, c, d) a##b##c##d
#define __CLPROVE_SPELL(a, b, c, d) __CLPROVE_PASTE(a, b, c, d)
#define __CLPROVE_TO(from, suffix) __CLPROVE_SPELL(__##from##2, __CLPROVE_WORD, suffix, )
#define __CLPROVE_FROM(to) __CLPROVE_SPELL(__, __CLPROVE_WORD, 2, to)
#define __CLPROVE_TO_PAIR(from, suffix) __CLPROVE_SPELL(__##from##2, __CLPROVE_WORD2, suffix, )
#define __T __CLPROVE_T
#define __P __CLPROVE_PAIR
#define __CLPROVE_NEAREST(x) __CLPROVE_NARROW(x, __clprove_rn)

// Conversions.

__CLPROVE_BOTH float __CLPROVE_FROM(float)(__T a) { return __CLPROVE_WIDE(a); }
__CLPROVE_BOTH __T __CLPROVE_TO(float, )(float a) { return __CLPROVE_NEAREST(a); }
__CLPROVE_BOTH __T __CLPROVE_TO(double, )(double a) { return __CLPROVE_NEAREST(a); }

#define __CLPROVE_INTEGER(name, Integer, saturating, mode)                                       \
  __CLPROVE_BOTH __T __CLPROVE_TO(name, _##mode)(Integer a) {                                    \
    return __CLPROVE_NARROW(a, __clprove_##mode);                                                \
  }                                                                                              \
  __CLPROVE_BOTH Integer __CLPROVE_FROM(name##_##mode)(__T a) {                                  \
    const float wide = __CLPROVE_WIDE(a);                                                        \
    return __clprove_unless_nan(                                                                 \
        wide, __clprove_convert_##saturating##_sat(__clprove_to_whole(wide, __clprove_##mode))); \
  }
#define __CLPROVE_ROUNDED(mode)                              \
  __CLPROVE_BOTH __T __CLPROVE_TO(float, _##mode)(float a) { \
    return __CLPROVE_NARROW(a, __clprove_##mode);            \
  }                                                          \
  __CLPROVE_INTEGER(short, short, short, mode)               \
  __CLPROVE_INTEGER(ushort, unsigned short, ushort, mode)    \
  __CLPROVE_INTEGER(int, int, int, mode)                     \
  __CLPROVE_INTEGER(uint, unsigned, uint, mode)              \
  __CLPROVE_INTEGER(ll, long long, long, mode)               \
  __CLPROVE_INTEGER(ull, unsigned long long, ulong, mode)
__CLPROVE_EACH_ROUNDING(__CLPROVE_ROUNDED)
#undef __CLPROVE_ROUNDED
#undef __CLPROVE_INTEGER

__CLPROVE_BOTH unsigned short __CLPROVE_SPELL(__, __CLPROVE_WORD, _as_ushort, )(__T a) {
  return __CLPROVE_SPELL(, __T, _raw, )(a).x;
}
__CLPROVE_BOTH short __CLPROVE_SPELL(__, __CLPROVE_WORD, _as_short, )(__T a) {
  return __CLPROVE_SPELL(, __T, _raw, )(a).x;
}
__CLPROVE_BOTH __T __CLPROVE_SPELL(__ushort_as_, __CLPROVE_WORD, , )(unsigned short bits) {
  return __CLPROVE_SPELL(, __T, _raw, ){bits};
}
__CLPROVE_BOTH __T __CLPROVE_SPELL(__short_as_, __CLPROVE_WORD, , )(short bits) {
  return __CLPROVE_SPELL(, __T, _raw, ){static_cast<unsigned short>(bits)};
}

__CLPROVE_BOTH __P __CLPROVE_SPELL(make_, __CLPROVE_WORD2, , )(__T x, __T y) { return {x, y}; }
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(halves, )(__T x, __T y) { return {x, y}; }
__CLPROVE_BOTH __P __CLPROVE_FROM(__CLPROVE_WORD2)(__T a) { return {a, a}; }
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(floats, _rn)(float x, float y) {
  return {__CLPROVE_NEAREST(x), __CLPROVE_NEAREST(y)};
}
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(float, _rn)(float a) {
  return __CLPROVE_TO_PAIR(floats, _rn)(a, a);
}
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(float2, _rn)(float2 a) {
  return __CLPROVE_TO_PAIR(floats, _rn)(a.x, a.y);
}
__CLPROVE_BOTH float __low2float(__P a) { return __CLPROVE_WIDE(a.x); }
__CLPROVE_BOTH float __high2float(__P a) { return __CLPROVE_WIDE(a.y); }
__CLPROVE_BOTH float2 __CLPROVE_SPELL(__, __CLPROVE_WORD2, 2float2, )(__P a) {
  return {__low2float(a), __high2float(a)};
}
__CLPROVE_BOTH __T __CLPROVE_TO(low, )(__P a) { return a.x; }
__CLPROVE_BOTH __T __CLPROVE_TO(high, )(__P a) { return a.y; }
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(low, )(__P a) { return {a.x, a.x}; }
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(high, )(__P a) { return {a.y, a.y}; }
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(lows, )(__P a, __P b) { return {a.x, b.x}; }
__CLPROVE_BOTH __P __CLPROVE_TO_PAIR(highs, )(__P a, __P b) { return {a.y, b.y}; }
__CLPROVE_BOTH __P __lowhigh2highlow(__P a) { return {a.y, a.x}; }

// Arithmetic. A formula sees its operands as the floats `a` and `b`. Those have more than twice the
// digits, so to round a sum, a product or a quotient twice is harmless.

#define __CLPROVE_UNARY(name, pair, formula) \
  __CLPROVE_BOTH __T name(__T x) {           \
    const float a = __CLPROVE_WIDE(x);       \
    return __CLPROVE_NEAREST(formula);       \
  }                                          \
  __CLPROVE_BOTH __P pair(__P a) { return {name(a.x), name(a.y)}; }
#define __CLPROVE_BINARY(name, pair, formula)                 \
  __CLPROVE_BOTH __T name(__T x, __T y) {                     \
    const float a = __CLPROVE_WIDE(x), b = __CLPROVE_WIDE(y); \
    return __CLPROVE_NEAREST(formula);                        \
  }                                                           \
  __CLPROVE_BOTH __P pair(__P a, __P b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __CLPROVE_TERNARY(name, pair, formula)                                        \
  __CLPROVE_BOTH __T name(__T a, __T b, __T c) { return __CLPROVE_NEAREST(formula); } \
  __CLPROVE_BOTH __P pair(__P a, __P b, __P c) {                                      \
    return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)};                                \
  }
#define __CLPROVE_ARITHMETIC(name, op)                      \
  __CLPROVE_BINARY(__h##name, __h##name##2, a op b)         \
  __CLPROVE_BINARY(__h##name##_rn, __h##name##2_rn, a op b) \
  __CLPROVE_BINARY(__h##name##_sat, __h##name##2_sat, __clprove_saturate(a op b))
__CLPROVE_ARITHMETIC(add, +)
__CLPROVE_ARITHMETIC(sub, -)
__CLPROVE_ARITHMETIC(mul, *)
__CLPROVE_BINARY(__hdiv, __h2div, a / b)
__CLPROVE_BINARY(__hmin, __hmin2, __clprove_fmin(a, b))
__CLPROVE_BINARY(__hmax, __hmax2, __clprove_fmax(a, b))
__CLPROVE_BINARY(__hmin_nan, __hmin2_nan,
                 __clprove_choose((a != a) | (b != b), a + b, __clprove_fmin(a, b)))
__CLPROVE_BINARY(__hmax_nan, __hmax2_nan,
                 __clprove_choose((a != a) | (b != b), a + b, __clprove_fmax(a, b)))
__CLPROVE_TERNARY(__hfma, __hfma2, __CLPROVE_FMA(a, b, c))
__CLPROVE_TERNARY(__hfma_sat, __hfma2_sat, __clprove_saturate(__CLPROVE_FMA(a, b, c)))
__CLPROVE_TERNARY(__hfma_relu, __hfma2_relu, __clprove_relu(__CLPROVE_FMA(a, b, c)))
__CLPROVE_UNARY(__hneg, __hneg2, -a)
__CLPROVE_UNARY(__habs, __habs2, __clprove_fabs(a))
__CLPROVE_UNARY(hceil, h2ceil, __builtin_ceilf(a))
__CLPROVE_UNARY(hfloor, h2floor, __builtin_floorf(a))
__CLPROVE_UNARY(htrunc, h2trunc, __builtin_truncf(a))
__CLPROVE_UNARY(hrint, h2rint, __builtin_rintf(a))

// These go through the fast forms, and their results are only known to be some function.
#define __CLPROVE_FUNCTION(name, formula) \
  __CLPROVE_UNARY(h##name, h2##name, __clprove_imprecise(formula, __CLPROVE_NAME(h##name), a, a))
__CLPROVE_FUNCTION(sqrt, sqrtf(a))
__CLPROVE_FUNCTION(rsqrt, rsqrtf(a))
__CLPROVE_FUNCTION(rcp, 1 / a)
__CLPROVE_FUNCTION(exp, expf(a))
__CLPROVE_FUNCTION(exp2, exp2f(a))
__CLPROVE_FUNCTION(exp10, exp10f(a))
__CLPROVE_FUNCTION(log, logf(a))
__CLPROVE_FUNCTION(log2, log2f(a))
__CLPROVE_FUNCTION(log10, log10f(a))
__CLPROVE_FUNCTION(sin, sinf(a))
__CLPROVE_FUNCTION(cos, cosf(a))
__CLPROVE_FUNCTION(tanh, tanhf(a))

// Comparisons.

#define __CLPROVE_TEST(name, formula)                                                \
  __CLPROVE_BOTH bool __h##name(__T x, __T y) {                                      \
    const float a = __CLPROVE_WIDE(x), b = __CLPROVE_WIDE(y);                        \
    return formula;                                                                  \
  }                                                                                  \
  __CLPROVE_BOTH bool __hb##name##2(__P a, __P b) {                                  \
    return __h##name(a.x, b.x) & __h##name(a.y, b.y);                                \
  }                                                                                  \
  __CLPROVE_BOTH __P __h##name##2(__P a, __P b) {                                    \
    return __CLPROVE_TO_PAIR(floats, _rn)(__h##name(a.x, b.x), __h##name(a.y, b.y)); \
  }                                                                                  \
  __CLPROVE_BOTH unsigned __h##name##2_mask(__P a, __P b) {                          \
    return __h##name(a.x, b.x) * 0xffffU | __h##name(a.y, b.y) * 0xffff0000U;        \
  }
__CLPROVE_TEST(eq, a == b)
__CLPROVE_TEST(ne, (a < b) | (a > b))
__CLPROVE_TEST(lt, a < b)
__CLPROVE_TEST(le, a <= b)
__CLPROVE_TEST(gt, a > b)
__CLPROVE_TEST(ge, a >= b)
__CLPROVE_TEST(equ, !((a < b) | (a > b)))
__CLPROVE_TEST(neu, a != b)
__CLPROVE_TEST(ltu, !(a >= b))
__CLPROVE_TEST(leu, !(a > b))
__CLPROVE_TEST(gtu, !(a <= b))
__CLPROVE_TEST(geu, !(a < b))
__CLPROVE_BOTH bool __hisnan(__T a) { return __hneu(a, a); }
__CLPROVE_BOTH __P __hisnan2(__P a) { return __hneu2(a, a); }
__CLPROVE_BOTH int __hisinf(__T a) {
  const float wide = __CLPROVE_WIDE(a);
  return (wide == __builtin_inff()) - (wide == -__builtin_inff());
}

// Operators. PyTorch builds without them, and defines its own.

#define __CLPROVE_OPERATOR(Type, op, function)                                             \
  __CLPROVE_BOTH Type operator op(const Type& a, const Type& b) { return function(a, b); } \
  __CLPROVE_BOTH Type& operator op##=(Type& a, const Type& b) { return a = function(a, b); }
#define __CLPROVE_RELATION(Type, op, function) \
  __CLPROVE_BOTH bool operator op(const Type& a, const Type& b) { return function(a, b); }
#define __CLPROVE_STEP(Type, op, assignment, one)                        \
  __CLPROVE_BOTH Type& operator op(Type& a) { return a assignment one; } \
  __CLPROVE_BOTH Type operator op(Type& a, int) {                        \
    const Type old = a;                                                  \
    a assignment one;                                                    \
    return old;                                                          \
  }
#define __CLPROVE_OPERATORS(Type, test, n, divide, one)      \
  __CLPROVE_OPERATOR(Type, +, __hadd##n)                     \
  __CLPROVE_OPERATOR(Type, -, __hsub##n)                     \
  __CLPROVE_OPERATOR(Type, *, __hmul##n)                     \
  __CLPROVE_OPERATOR(Type, /, divide)                        \
  __CLPROVE_RELATION(Type, ==, test##eq##n)                  \
  __CLPROVE_RELATION(Type, !=, test##neu##n)                 \
  __CLPROVE_RELATION(Type, <, test##lt##n)                   \
  __CLPROVE_RELATION(Type, <=, test##le##n)                  \
  __CLPROVE_RELATION(Type, >, test##gt##n)                   \
  __CLPROVE_RELATION(Type, >=, test##ge##n)                  \
  __CLPROVE_STEP(Type, ++, +=, one)                          \
  __CLPROVE_STEP(Type, --, -=, one)                          \
  __CLPROVE_BOTH Type operator+(const Type& a) { return a; } \
  __CLPROVE_BOTH Type operator-(const Type& a) { return __hneg##n(a); }
#if __CLPROVE_HAS_OPERATORS
__CLPROVE_OPERATORS(__T, __h, , __hdiv, __CLPROVE_NEAREST(1.0f))
#endif
#if __CLPROVE_HAS_PAIR_OPERATORS
__CLPROVE_OPERATORS(__P, __hb, 2, __h2div, __CLPROVE_TO_PAIR(float, _rn)(1))
#endif

// Between threads. Each half of a pair is updated atomically, but not the two as one.

__CLPROVE_DEVICE __T __clprove_warp_shuffle(unsigned mask, unsigned tile, __T v, unsigned lane,
                                            unsigned width, int mode) {
  v.__x = __clprove_warp_shuffle(mask, tile, v.__x, lane, width, mode);
  return v;
}
__CLPROVE_DEVICE __P __clprove_warp_shuffle(unsigned mask, unsigned tile, __P v, unsigned lane,
                                            unsigned width, int mode) {
  return {__clprove_warp_shuffle(mask, tile, v.x, lane, width, mode),
          __clprove_warp_shuffle(mask, tile, v.y, lane, width, mode)};
}
__CLPROVE_SHUFFLES(__T, __clprove_warp_shuffle(mask, 0, v, lane, width, mode))
__CLPROVE_SHUFFLES(__P, __clprove_warp_shuffle(mask, 0, v, lane, width, mode))

__CLPROVE_DEVICE __T atomicAdd(__T* cell, __T value);
__CLPROVE_DEVICE __P atomicAdd(__P* cell, __P value) {
  __CLPROVE_REQUIRE(reinterpret_cast<size_t>(cell) % 4 == 0, "atomicAdd of a misaligned pair");
  return {atomicAdd(&cell->x, value.x), atomicAdd(&cell->y, value.y)};
}

#undef __CLPROVE_OPERATORS
#undef __CLPROVE_STEP
#undef __CLPROVE_RELATION
#undef __CLPROVE_OPERATOR
#undef __CLPROVE_TEST
#undef __CLPROVE_FUNCTION
#undef __CLPROVE_ARITHMETIC
#undef __CLPROVE_TERNARY
#undef __CLPROVE_BINARY
#undef __CLPROVE_UNARY
#undef __CLPROVE_NEAREST
#undef __P
#undef __T
#undef __CLPROVE_T
#undef __CLPROVE_PAIR
#undef __CLPROVE_WORD
#undef __CLPROVE_WORD2
#undef __CLPROVE_WIDE
#undef __CLPROVE_NARROW
#undef __CLPROVE_FMA
#undef __CLPROVE_HAS_OPERATORS
#undef __CLPROVE_HAS_PAIR_OPERATORS
