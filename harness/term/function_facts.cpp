#include <limits>

#include "term/function.hpp"

namespace clprove::term {
namespace {

using Ends = Bounds<double>;
using Fact = RangeFact<double>;

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kLargest = std::numeric_limits<double>::max();
// Rounded up.
constexpr double kPiAbove = 3.1415926535897936;
constexpr double kHalfPi = kPiAbove / 2;
// Normal in every float type, so a device cannot flush it to 0.
constexpr double kSmall = 0x1p-14;

constexpr Ends kAll{-kUnbounded, kUnbounded};
constexpr Ends kFinite{-kLargest, kLargest};
constexpr Ends kFromZero{0, kUnbounded};
constexpr Ends kToZero{-kUnbounded, 0};
constexpr Ends kFromOne{1, kUnbounded};
constexpr Ends kUnit{-1, 1};
constexpr Ends kZeroToOne{0, 1};
constexpr Ends kZero{0, 0};
constexpr Ends kOne{1, 1};

Fact above(Ends first, Ends result) { return {first, result, std::nullopt, true, false}; }
Fact inside(Ends first, Ends result) { return {first, result, std::nullopt, true, true}; }

/// An odd function that has the sign of its operand.
std::vector<Fact> odd(double domain, double range) {
  return {{{0, domain}, {0, range}}, {{-domain, 0}, {-range, 0}}};
}

std::vector<Fact> with(std::vector<Fact> facts, const Fact& another) {
  facts.push_back(another);
  return facts;
}

}  // namespace

// Each fact must also hold, within the allowed error, for infinite operands, for either zero, and
// for a denormal operand read as zero; `aboveLow` and `belowHigh` need hold only for finite ones.
std::vector<Fact> realFacts(Function function) {
  using enum Function;
  switch (function) {
    case Acos: return {{kUnit, {0, kPiAbove}}};
    case Acosh: return {{kFromOne, kFromZero}};
    case Acospi: return {{kUnit, kZeroToOne}};
    case Asin: return odd(1, kHalfPi);
    case Asinpi: return odd(1, 0.5);
    case Asinh:
    case Cbrt:
    case Ldexp:
    case Sinh: return odd(kUnbounded, kUnbounded);
    case Atan: return odd(kUnbounded, kHalfPi);
    case Atanpi: return odd(kUnbounded, 0.5);
    case Atan2: return {{kAll, {-kPiAbove, kPiAbove}, kAll}};
    case Atan2pi: return {{kAll, kUnit, kAll}};
    case Atanh: return odd(1, kUnbounded);
    case Cos:
    case Cospi: return {{kFinite, kUnit}, {kZero, kOne}};
    case Sin:
    case Sinpi: return {{kFinite, kUnit}, {kZero, kZero}};
    case Tan:
    case Tanpi: return {{kFinite, kAll}, {kZero, kZero}};
    case Cosh: return {{kAll, kFromOne}, {kZero, kOne}};
    case Erf:
    case Tanh: return with(odd(kUnbounded, 1), inside(kAll, kUnit));
    case Erfc: return {inside(kAll, {0, 2})};
    case Exp:
    case Exp2:
    case Exp10:
      // The last covers a denormal that passes the test `x <= 0` by being flushed.
      return {above(kToZero, kZeroToOne),
              {kFromZero, kFromOne},
              {{-kUnbounded, kSmall}, {0, 1 + 4 * kSmall}}};
    case Expm1: return {above(kToZero, {-1, 0}), {kFromZero, kFromZero}};
    case Log:
    case Log2:
    case Log10: return {{kZeroToOne, kToZero}, {kFromOne, kFromZero}, {{1, kLargest}, {0, 1024}}};
    case Log1p: return {{{-1, 0}, kToZero}, {kFromZero, kFromZero}};
    case Hypot: return {{kAll, kFromZero, kAll}};
    case Fmod:
      return {{{0, kLargest}, kFromZero, Ends{kSmall, kUnbounded}},
              {{-kLargest, 0}, kToZero, Ends{kSmall, kUnbounded}},
              {kFinite, kUnit, Ends{kSmall, 1}}};
    case Pow:
      return {{kFromZero, kFromZero, kFromZero},
              {kZeroToOne, kZeroToOne, kFromZero},
              {{kSmall, kUnbounded}, kFromZero, kAll}};
    case Powr:
      return {{kZeroToOne, kZeroToOne, Ends{kSmall, kLargest}},
              {{kSmall, kLargest}, kFromZero, kFinite}};
    case Pown: return {{kAll, kAll}, {{kSmall, kUnbounded}, kFromZero}};
    case Rsqrt: return {above({kSmall, kUnbounded}, {0, 128}), {kFromOne, kZeroToOne}};
    case Tgamma: return {above({kSmall, kUnbounded}, kFromZero)};
    case Lgamma:
    case Remainder:
    case Rootn:
    case Imprecise:
    case Unspecified: break;
  }
  return {};
}

}  // namespace clprove::term
