// Functions of floats: the exact ones first, and then those with an error bound.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

#define EXACT(f)                                                                                  \
  fabs##f(a), fmin##f(a, b), fmax##f(a, b), min(a, b), max(a, b), fdim##f(a, b), fma##f(a, b, c), \
      copysign##f(a, b), ceil##f(a), floor##f(a), trunc##f(a), rint##f(a), nearbyint##f(a),       \
      round##f(a), logb##f(a), ilogb##f(a), nextafter##f(a, b), isnan(a), isinf(a) != 0,          \
      isfinite(a)
#define BOUNDED(f)                                                                              \
  a / b, sqrt##f(a), rsqrt##f(a), cbrt##f(a), exp##f(a), exp2##f(a), exp10##f(a), expm1##f(a),  \
      log##f(a), log2##f(a), log10##f(a), log1p##f(a), sin##f(a), cos##f(a), tan##f(a),         \
      sinpi##f(a), cospi##f(a), asin##f(a), acos##f(a), atan##f(a), atan2##f(a, b), sinh##f(a), \
      cosh##f(a), tanh##f(a), asinh##f(a), acosh##f(a), atanh##f(a), erf##f(a), erfc##f(a),     \
      tgamma##f(a), pow##f(a, b), hypot##f(a, b), fmod##f(a, b), remainder##f(a, b),            \
      ldexp##f(a, 20)

__device__ void ofFloats(float a, float b, float c, Results<float> put) {
  int exponent;
  float whole;
  put(EXACT(f), frexpf(a, &exponent), modff(a, &whole), __saturatef(a));
  put(whole, isfinite(a) ? exponent : 0, __fadd_rn(a, b), __fsub_rn(a, b), __fmaf_rn(a, b, c));
  put(EACH_ROUNDING(__fmul, a, b), EACH_ROUNDING(__fdiv, a, b), EACH_ROUNDING(__frcp, a),
      EACH_ROUNDING(__fsqrt, a), __frsqrt_rn(a), BOUNDED(f));
}

__device__ void ofDoubles(double a, double b, double c, Results<double> put) {
  put(EXACT(), __dadd_rn(a, b), __dsub_rn(a, b), __dmul_rn(a, b), __ddiv_rn(a, b), __drcp_rn(a),
      __dsqrt_rn(a), __fma_rn(a, b, c), BOUNDED());
}

__global__ void floats(const float* in, const double* wideIn, float* out, double* wideOut) {
  ofFloats(operand(in, 0), operand(in, 1), operand(in, 2), Results<float>(out));
  ofDoubles(operand(wideIn, 0), operand(wideIn, 1), operand(wideIn, 2), Results<double>(wideOut));
}
