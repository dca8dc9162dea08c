#include "term/function.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "term/float_bits.hpp"
#include "term/numeric/image.hpp"

namespace clprove::term {
namespace {

// Nominal values are worked out in more precision than any device type has.
using Wide = long double;

constexpr Wide kWideNan = std::numeric_limits<Wide>::quiet_NaN();
constexpr Wide kPi = std::numbers::pi_v<Wide>;

// The multiples of pi are reduced first, so that integers and halves give exact results.
Wide sinPi(Wide x) {
  const Wide turn = std::remainder(x, 2.0L);
  const Wide folded = std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn;
  return folded == 0 ? std::copysign(0.0L, x) : std::sin(kPi * folded);
}

Wide cosPi(Wide x) { return std::sin(kPi * (0.5L - std::fabs(std::remainder(x, 2.0L)))); }

Wide powr(Wide x, Wide y) {
  const bool indeterminate = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  if (x < 0 || indeterminate || std::isnan(x) || std::isnan(y)) return kWideNan;
  return std::pow(std::fabs(x), y);
}

Wide rootn(Wide x, Wide n) {
  const bool odd = std::fmod(n, 2.0L) != 0;
  if (n == 0 || (x < 0 && !odd)) return kWideNan;
  const Wide root = std::pow(std::fabs(x), 1 / n);
  return odd ? std::copysign(root, x) : root;
}

enum class Second : std::uint8_t { None, Float, Integer };

struct Entry {
  Function function;
  std::string_view name;
  double ulps;  ///< In single and double precision.
  Wide (*value)(Wide, Wide);
  Second second = Second::None;
};

using enum Function;

/// The errors are the greater of OpenCL's and CUDA's, which counts from the rounded value.
constexpr std::array<Entry, kFunctionCount> kEntries{{
    {Acos, "acos", 4, [](Wide x, Wide) { return std::acos(x); }},
    {Acosh, "acosh", 4.5, [](Wide x, Wide) { return std::acosh(x); }},
    {Acospi, "acospi", 5, [](Wide x, Wide) { return std::acos(x) / kPi; }},
    {Asin, "asin", 4, [](Wide x, Wide) { return std::asin(x); }},
    {Asinh, "asinh", 4, [](Wide x, Wide) { return std::asinh(x); }},
    {Asinpi, "asinpi", 5, [](Wide x, Wide) { return std::asin(x) / kPi; }},
    {Atan, "atan", 5, [](Wide x, Wide) { return std::atan(x); }},
    {Atan2, "atan2", 6, [](Wide y, Wide x) { return std::atan2(y, x); }, Second::Float},
    {Atan2pi, "atan2pi", 6, [](Wide y, Wide x) { return std::atan2(y, x) / kPi; }, Second::Float},
    {Atanh, "atanh", 5, [](Wide x, Wide) { return std::atanh(x); }},
    {Atanpi, "atanpi", 5, [](Wide x, Wide) { return std::atan(x) / kPi; }},
    {Cbrt, "cbrt", 2, [](Wide x, Wide) { return std::cbrt(x); }},
    {Cos, "cos", 4, [](Wide x, Wide) { return std::cos(x); }},
    {Cosh, "cosh", 4, [](Wide x, Wide) { return std::cosh(x); }},
    {Cospi, "cospi", 4, [](Wide x, Wide) { return cosPi(x); }},
    {Erf, "erf", 16, [](Wide x, Wide) { return std::erf(x); }},
    {Erfc, "erfc", 16, [](Wide x, Wide) { return std::erfc(x); }},
    {Exp, "exp", 3, [](Wide x, Wide) { return std::exp(x); }},
    {Exp2, "exp2", 3, [](Wide x, Wide) { return std::exp2(x); }},
    {Exp10, "exp10", 3, [](Wide x, Wide) { return std::pow(10.0L, x); }},
    {Expm1, "expm1", 3, [](Wide x, Wide) { return std::expm1(x); }},
    {Fmod, "fmod", 0, [](Wide x, Wide y) { return std::fmod(x, y); }, Second::Float},
    {Hypot, "hypot", 4, [](Wide x, Wide y) { return std::hypot(x, y); }, Second::Float},
    {Ldexp, "ldexp", 0, [](Wide x, Wide n) { return std::ldexp(x, static_cast<int>(n)); },
     Second::Integer},
    {Lgamma, "lgamma", kInfinite,
     [](Wide x, Wide) {
       int sign = 0;  // std::lgamma would write it to a global.
       return ::lgammal_r(x, &sign);
     }},
    {Log, "log", 3, [](Wide x, Wide) { return std::log(x); }},
    {Log2, "log2", 3, [](Wide x, Wide) { return std::log2(x); }},
    {Log10, "log10", 3, [](Wide x, Wide) { return std::log10(x); }},
    {Log1p, "log1p", 2, [](Wide x, Wide) { return std::log1p(x); }},
    {Pow, "pow", 16, [](Wide x, Wide y) { return std::pow(x, y); }, Second::Float},
    {Pown, "pown", 16, [](Wide x, Wide n) { return std::pow(x, n); }, Second::Integer},
    {Powr, "powr", 16, powr, Second::Float},
    {Remainder, "remainder", 0, [](Wide x, Wide y) { return std::remainder(x, y); }, Second::Float},
    {Rootn, "rootn", 16, rootn, Second::Integer},
    {Rsqrt, "rsqrt", 2.5, [](Wide x, Wide) { return 1 / std::sqrt(x); }},
    {Sin, "sin", 4, [](Wide x, Wide) { return std::sin(x); }},
    {Sinh, "sinh", 4, [](Wide x, Wide) { return std::sinh(x); }},
    {Sinpi, "sinpi", 4, [](Wide x, Wide) { return sinPi(x); }},
    {Tan, "tan", 5, [](Wide x, Wide) { return std::tan(x); }},
    {Tanh, "tanh", 5, [](Wide x, Wide) { return std::tanh(x); }},
    {Tanpi, "tanpi", 6, [](Wide x, Wide) { return sinPi(x) / cosPi(x); }},
    {Tgamma, "tgamma", 16, [](Wide x, Wide) { return std::tgamma(x); }},
    {Imprecise, "imprecise", kInfinite, nullptr},
    {Unspecified, "unspecified", kInfinite, nullptr},
}};

constexpr bool entriesAreInOrder() {
  for (unsigned i = 0; i < kFunctionCount; ++i)
    if (kEntries[i].function != static_cast<Function>(i)) return false;
  return true;
}
static_assert(entriesAreInOrder());

const Entry& entry(Function function) { return kEntries[static_cast<unsigned>(function)]; }

double nominal(const Entry& function, Type type, std::uint64_t a, std::uint64_t b) {
  const Wide second =
      function.second == Second::Integer ? static_cast<Wide>(signExtend(b, 32)) : toDouble(type, b);
  return static_cast<double>(function.value(toDouble(type, a), second));
}

Bounds<std::uint64_t> widened(RealRange exact, double ulps, Type type) {
  const Format format(type);
  const RealRange wide = ulps == 0 ? format.round(exact) : format.widen(exact, ulps);
  return {fromDouble(type, wide.low), fromDouble(type, wide.high)};
}

Bounds<std::uint64_t> narrowed(Bounds<double> bounds, Type type) {
  return {fromDouble(type, bounds.low, Rounding::Up),
          fromDouble(type, bounds.high, Rounding::Down)};
}

}  // namespace

std::string_view name(Function function) { return entry(function).name; }

double allowedUlps(Function function) { return entry(function).ulps; }

bool takesFloats(Function function) { return entry(function).second == Second::Float; }

bool takesInteger(Function function) { return entry(function).second == Second::Integer; }

long double wideValue(Function function, long double x, long double y) {
  return entry(function).value == nullptr ? x : entry(function).value(x, y);
}

std::uint64_t evaluateFunction(Function function, Type result, Type operand, std::uint64_t a,
                               std::uint64_t b, std::uint64_t /*c*/) {
  if (entry(function).value == nullptr) return a;
  return fromDouble(result, nominal(entry(function), operand, a, b));
}

std::vector<RangeFact<std::uint64_t>> ieeeFacts(Function function, Type type) {
  std::vector<RangeFact<std::uint64_t>> facts;
  for (const auto& fact : realFacts(function)) {
    auto& added = facts.emplace_back();
    added.first = narrowed(fact.first, type);
    added.result = widened({fact.result.low, fact.result.high}, allowedUlps(function), type);
    if (fact.second) added.second = narrowed(*fact.second, type);
  }
  return facts;
}

std::optional<Bounds<std::uint64_t>> ieeeEnclosure(Function function, Type type, std::uint64_t a,
                                                   std::uint64_t b) {
  const Entry& info = entry(function);
  if (std::isinf(info.ulps)) return std::nullopt;
  if (isDenormal(type, a) || (info.second == Second::Float && isDenormal(type, b)))
    return std::nullopt;
  const double second =
      takesInteger(function) ? static_cast<double>(signExtend(b, 32)) : toDouble(type, b);
  const FloatRange image =
      imageOf(function, FloatRange::only(toDouble(type, a)), FloatRange::only(second));
  if (image.mayBeNan) return std::nullopt;
  if (image.numbers.isEmpty())
    return {{fromDouble(type, image.low()), fromDouble(type, image.high())}};
  return widened({image.low(), image.high()}, info.ulps, type);
}

}  // namespace clprove::term
