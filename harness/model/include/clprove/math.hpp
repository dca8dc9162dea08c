#pragma once

// OpenCL's functions of floats, under their own names.

#include <concepts>

#include "clprove/value.hpp"

namespace clprove {
inline namespace v1 {

namespace detail {
template <class A, class B>
concept Floats = Operands<A, B> && !std::integral<Promoted<A, B>>;
}  // namespace detail

#define CLPROVE_FUNCTION(Result, name, op)                                  \
  template <class T>                                                        \
  requires(!std::integral<T>) Value<Result> name(const Value<T>& a) {       \
    return Value<Result>(detail::apply(detail::Unary::op, a.expression())); \
  }
CLPROVE_FUNCTION(T, fabs, Abs)
CLPROVE_FUNCTION(T, sqrt, Sqrt)
CLPROVE_FUNCTION(T, floor, Floor)
CLPROVE_FUNCTION(T, ceil, Ceil)
CLPROVE_FUNCTION(T, trunc, Trunc)
CLPROVE_FUNCTION(T, round, Round)
CLPROVE_FUNCTION(T, rint, Rint)
CLPROVE_FUNCTION(bool, isnan, IsNan)
CLPROVE_FUNCTION(bool, isinf, IsInfinite)
CLPROVE_FUNCTION(bool, isfinite, IsFinite)
CLPROVE_FUNCTION(bool, signbit, SignBit)
#undef CLPROVE_FUNCTION

#define CLPROVE_FUNCTION(name)                                   \
  template <class T>                                             \
  requires(!std::integral<T>) Value<T> name(const Value<T>& a) { \
    return Value<T>(detail::call(#name, a.expression()));        \
  }
CLPROVE_FUNCTION(acos)
CLPROVE_FUNCTION(acosh)
CLPROVE_FUNCTION(acospi)
CLPROVE_FUNCTION(asin)
CLPROVE_FUNCTION(asinh)
CLPROVE_FUNCTION(asinpi)
CLPROVE_FUNCTION(atan)
CLPROVE_FUNCTION(atanh)
CLPROVE_FUNCTION(atanpi)
CLPROVE_FUNCTION(cbrt)
CLPROVE_FUNCTION(cos)
CLPROVE_FUNCTION(cosh)
CLPROVE_FUNCTION(cospi)
CLPROVE_FUNCTION(erf)
CLPROVE_FUNCTION(erfc)
CLPROVE_FUNCTION(exp)
CLPROVE_FUNCTION(exp2)
CLPROVE_FUNCTION(exp10)
CLPROVE_FUNCTION(expm1)
CLPROVE_FUNCTION(lgamma)
CLPROVE_FUNCTION(log)
CLPROVE_FUNCTION(log2)
CLPROVE_FUNCTION(log10)
CLPROVE_FUNCTION(log1p)
CLPROVE_FUNCTION(rsqrt)
CLPROVE_FUNCTION(sin)
CLPROVE_FUNCTION(sinh)
CLPROVE_FUNCTION(sinpi)
CLPROVE_FUNCTION(tan)
CLPROVE_FUNCTION(tanh)
CLPROVE_FUNCTION(tanpi)
CLPROVE_FUNCTION(tgamma)
#undef CLPROVE_FUNCTION

#define CLPROVE_FUNCTION(name)                                                               \
  template <class A, class B>                                                                \
  requires detail::Floats<A, B> Value<detail::Promoted<A, B>> name(const A& a, const B& b) { \
    using Result = Value<detail::Promoted<A, B>>;                                            \
    const detail::Expression second = Result(b).expression();                                \
    return Result(detail::call(#name, Result(a).expression(), &second));                     \
  }
CLPROVE_FUNCTION(atan2)
CLPROVE_FUNCTION(atan2pi)
CLPROVE_FUNCTION(fmod)
CLPROVE_FUNCTION(hypot)
CLPROVE_FUNCTION(pow)
CLPROVE_FUNCTION(powr)
CLPROVE_FUNCTION(remainder)
#undef CLPROVE_FUNCTION

template <class A, class B>
requires detail::Floats<A, B> Value<detail::Promoted<A, B>> fmin(const A& a, const B& b) {
  return detail::applyAs<detail::Promoted<A, B>>(detail::Binary::Min, a, b);
}

template <class A, class B>
requires detail::Floats<A, B> Value<detail::Promoted<A, B>> fmax(const A& a, const B& b) {
  return detail::applyAs<detail::Promoted<A, B>>(detail::Binary::Max, a, b);
}

template <class A, class B>
requires detail::Floats<A, B> Value<detail::Promoted<A, B>> copysign(const A& size, const B& sign) {
  using Result = Value<detail::Promoted<A, B>>;
  const Result positive = fabs(Result(size));
  return Result(detail::choose(signbit(Result(sign)).expression(), (-positive).expression(),
                               positive.expression()));
}

/// `a * b + c`, rounded once.
template <class A, class B, Operand C>
requires detail::Floats<A, B> Value<detail::Promoted<A, B>> fma(const A& a, const B& b,
                                                                const C& c) {
  using Result = Value<detail::Promoted<A, B>>;
  return Result(
      detail::multiplyAdd(Result(a).expression(), Result(b).expression(), Result(c).expression()));
}

}  // namespace v1
}  // namespace clprove
