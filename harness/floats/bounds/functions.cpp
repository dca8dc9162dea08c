// How an operand's error passes through each function.
#include <cmath>

#include "floats/bounds/estimate.hpp"
#include "term/numeric/image.hpp"

namespace clprove::floats {

using term::Function;

namespace {

constexpr ErrorBound kNoErrorBound{.absolute = kNoBound};

double above(Wide value) { return std::nextafter(static_cast<double>(value), term::kInfinite); }

RealRange valuesOver(Function function, RealRange x) {
  return imageOf(function, FloatRange::of(x), {}).numbers;
}

/// exp(x) - 1, rounded up.
Wide growth(Wide exponent) {
  return exponent == 0  ? 0
         : exponent < 1 ? exponent * (1 + exponent)
                        : valuesOver(Function::Expm1, {0, above(exponent)}).high;
}

/// The natural logarithm of the base, rounded up for an exponential and down for a logarithm.
Wide logarithmOfBase(Function function) {
  using enum Function;
  if (function == Exp2 || function == Log2) return function == Exp2 ? 0.6931472 : 0.6931471;
  if (function == Exp10 || function == Log10) return function == Exp10 ? 2.3025851 : 2.302585;
  return 1;
}

ErrorBound ofExponential(Function function, const Estimate& x) {
  const Wide scale = logarithmOfBase(function);
  // Below this, an operand with a small relative error gives less than the smallest double.
  constexpr Wide kFar = 1600;
  const bool isCut = x.exact.numbers.low < -kFar && x.error.ratioFrom(kFar) < 0.25;
  const Wide size =
      isCut ? std::max<Wide>(kFar, x.exact.numbers.high) : x.exact.numbers.magnitude();
  const bool sinksOnly =
      x.overflow == kNoBound || (isCut && x.overflow > kFar && x.exact.numbers.high < x.overflow);
  return sinksOnly ? ErrorBound{growth(scale * x.error.upTo(size)), 0, isCut ? 0x1p-1100L : 0}
                   : kNoErrorBound;
}

/// |log(device) - log(exact)|, at most.
Wide logarithmicError(const Estimate& x) {
  const Wide ratio = x.relativeError();
  return ratio < 1 && (x.exact.numbers.least() > 0 || x.error.absolute + x.error.root == 0)
             ? ratio / (1 - ratio)
             : kNoBound;
}

ErrorBound ofPower(const Estimate& x, Wide exponent) {
  const Wide size = std::abs(exponent);
  const ErrorBound byRatio{growth(times(size, logarithmicError(x)))};
  if (byRatio.relative < 0x1p-6 || exponent <= 0) return byRatio;
  const ErrorBound rest{0, x.error.root, x.error.absolute};
  const double top = above(x.exact.numbers.magnitude() + x.absoluteError());
  const auto raise = [](double base, Wide power) {
    return imageOf(Function::Pow, FloatRange::only(base),
                   FloatRange::of({-above(-power), above(power)}))
        .high();
  };
  if (x.error.relative >= 0.5 || std::isinf(top)) return kNoErrorBound;
  const Wide relative = growth(times(size, x.error.relative / (1 - x.error.relative)));
  const Wide off = rest.upTo(x.exact.numbers.magnitude());
  // sqrt(e) moves by at most root + sqrt(absolute), since its slope is 1 / (2 sqrt(e)).
  if (exponent == 0.5L) return {relative, 0, 2 * x.error.root + std::sqrt(x.error.absolute)};
  return {
      relative, 0,
      exponent < 1 ? 2 * raise(above(off), exponent) : times(size * off, raise(top, exponent - 1))};
}

/// A bound on the slope over these operands, all of which are in the domain.
Wide steepestSlope(Function function, RealRange x) {
  using enum Function;
  const Wide size = x.magnitude();
  const auto squared = [&](Function of) {
    const Wide value = valuesOver(of, x).magnitude();
    return value * value;
  };
  switch (function) {
    case Sin:
    case Cos:
    case Tanh:
    case Atan:
    case Atanpi:
    case Asinh: return 1;
    case Sinpi:
    case Cospi: return 3.1416;
    case Erf:
    case Erfc: return 1.1284;
    case Sinh:
    case Cosh: return valuesOver(Cosh, x).high;
    case Expm1: return valuesOver(Exp, x).high;
    case Log1p: return 1 / (1 + Wide{x.low});
    case Tan: return 1 + squared(Tan);
    case Tanpi: return 3.1416 * (1 + squared(Tanpi));
    case Asin:
    case Acos:
    case Asinpi:
    case Acospi: return 1 / std::sqrt((1 - size) * (1 + size));
    case Atanh: return 1 / ((1 - size) * (1 + size));
    case Acosh: return 1 / std::sqrt((Wide{x.low} - 1) * (Wide{x.low} + 1));
    default: return kNoBound;
  }
}

/// Whether f(x) / x falls as |x| grows, so that the function never magnifies a relative error.
bool saturates(Function function, RealRange x) {
  using enum Function;
  return function == Tanh || function == Atan || function == Atanpi || function == Asinh ||
         function == Erf || (function == Log1p && x.low >= 0);
}

ErrorBound bySlope(Function function, const Estimate& x, const Estimate& y) {
  const RealRange both = hull(x.exact.numbers, x.device.numbers);
  const FloatRange image = imageOf(function, FloatRange::of(both), hull(y.exact, y.device));
  if (image.mayBeSpecial() || !y.isAccurate()) return kNoErrorBound;
  const Wide width = (image.numbers + -image.numbers).high;
  if (takesFloats(function) || takesInteger(function)) return {.absolute = width};
  const Wide slope = steepestSlope(function, both);
  if (saturates(function, both) && x.error.relative < 0.5) {
    const ErrorBound rest{0, x.error.root, x.error.absolute};
    return {x.error.relative, 0,
            std::min(width, times(slope, rest.upTo(x.exact.numbers.magnitude())))};
  }
  return {.absolute = std::min(width, times(slope, x.absoluteError()))};
}

ErrorBound errorOfCall(const Node& node, const Estimate& x, const Estimate& y) {
  using enum Function;
  const Function function{node.aux};
  if (node.op == Op::Call && (function == Exp || function == Exp2 || function == Exp10))
    return ofExponential(function, x);
  if (!x.isAccurate() || !y.isAccurate()) return kNoErrorBound;
  if (node.op == Op::FSqrt) return ofPower(x, 0.5);
  const RealRange second = y.exact.numbers;
  switch (function) {
    case Log:
    case Log2:
    case Log10: return {.absolute = logarithmicError(x) / logarithmOfBase(function)};
    case Rsqrt: return ofPower(x, -0.5);
    case Cbrt: return ofPower(x, 1 / 3.0L);
    case Hypot:
      return {std::max(x.error.relative, y.error.relative), 0,
              ErrorBound{0, x.error.root + y.error.root, x.error.absolute + y.error.absolute}.upTo(
                  std::max(x.exact.numbers.magnitude(), second.magnitude()))};
    case Ldexp:
      if (!y.error.isZero()) return kNoErrorBound;
      return unroundedProduct(x, exactly(imageOf(Exp2, y.exact, {}))).error;
    case Pow:
    case Pown:
    case Powr: {
      if (second.isPoint() && y.error.isZero()) return ofPower(x, second.low);
      if (x.exact.low() <= 0 || x.exact.mayBePlus || y.exact.mayBeSpecial()) return kNoErrorBound;
      const Wide logarithm = valuesOver(Log, x.exact.numbers).magnitude() + logarithmicError(x);
      return {growth(times(second.magnitude(), logarithmicError(x)) +
                     times(y.absoluteError(), logarithm))};
    }
    default: return bySlope(function, x, y);
  }
}

}  // namespace

Estimate unroundedCall(const Node& node, const Estimate& x, const Estimate& y) {
  Estimate result{.exact = exactResult(node, x.exact, y.exact, {})};
  // Both must stay in the domain, and away from the poles.
  const auto numbersOf = [&](const FloatRange& first, const FloatRange& second) {
    return exactResult(node, FloatRange::of(first.numbers), FloatRange::of(second.numbers), {});
  };
  const bool isSingular =
      numbersOf(x.exact, y.exact).mayBeSpecial() || numbersOf(x.device, y.device).mayBeSpecial();
  if (isSingular || (node.b != kNone && (x.exact.mayBeSpecial() || y.exact.mayBeSpecial())))
    return result;
  const bool isExact = x.error.isZero() && y.error.isZero() && x.isAccurate() && y.isAccurate();
  result.error =
      isExact && Function{node.aux} != Function::Atan2 && Function{node.aux} != Function::Atan2pi
          ? ErrorBound{}
          : errorOfCall(node, x, y).raised();
  return result;
}

}  // namespace clprove::floats
