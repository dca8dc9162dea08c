#include "term/numeric/image.hpp"

#include <mpfr.h>

#include <array>
#include <cmath>

#include "term/numeric/real.hpp"

namespace clprove::term {
namespace {

class BigFloat {
 public:
  explicit BigFloat(mpfr_prec_t precision, double value = 0) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  BigFloat(const BigFloat& other) : BigFloat(mpfr_get_prec(other.value_)) {
    mpfr_set(value_, other.value_, MPFR_RNDN);
  }
  BigFloat& operator=(const BigFloat&) = delete;
  ~BigFloat() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }
  [[nodiscard]] mpfr_srcptr get() const { return value_; }
  [[nodiscard]] int compare(double other) const { return mpfr_cmp_d(value_, other); }

 private:
  mpfr_t value_;
};

struct BigRange {
  BigFloat low;
  BigFloat high;

  [[nodiscard]] bool isPoint() const { return mpfr_equal_p(low.get(), high.get()) != 0; }
  [[nodiscard]] bool contains(double x) const {
    return low.compare(x) <= 0 && high.compare(x) >= 0;
  }
  [[nodiscard]] RealRange outward() const {
    return {mpfr_get_d(low.get(), MPFR_RNDD), mpfr_get_d(high.get(), MPFR_RNDU)};
  }
};

/// Rounds down, and gives 0 if that was exact.
int evaluateDown(Function function, mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y) {
  constexpr mpfr_rnd_t kDown = MPFR_RNDD;
  int sign = 0;
  using enum Function;
  switch (function) {
    case Acos: return mpfr_acos(result, x, kDown);
    case Acosh: return mpfr_acosh(result, x, kDown);
    case Acospi: return mpfr_acospi(result, x, kDown);
    case Asin: return mpfr_asin(result, x, kDown);
    case Asinh: return mpfr_asinh(result, x, kDown);
    case Asinpi: return mpfr_asinpi(result, x, kDown);
    case Atan: return mpfr_atan(result, x, kDown);
    case Atan2: return mpfr_atan2(result, x, y, kDown);
    case Atan2pi: return mpfr_atan2pi(result, x, y, kDown);
    case Atanh: return mpfr_atanh(result, x, kDown);
    case Atanpi: return mpfr_atanpi(result, x, kDown);
    case Cbrt: return mpfr_cbrt(result, x, kDown);
    case Cos: return mpfr_cos(result, x, kDown);
    case Cosh: return mpfr_cosh(result, x, kDown);
    case Cospi: return mpfr_cospi(result, x, kDown);
    case Erf: return mpfr_erf(result, x, kDown);
    case Erfc: return mpfr_erfc(result, x, kDown);
    case Exp: return mpfr_exp(result, x, kDown);
    case Exp2: return mpfr_exp2(result, x, kDown);
    case Exp10: return mpfr_exp10(result, x, kDown);
    case Expm1: return mpfr_expm1(result, x, kDown);
    case Fmod: return mpfr_fmod(result, x, y, kDown);
    case Hypot: return mpfr_hypot(result, x, y, kDown);
    case Ldexp: return mpfr_mul_2si(result, x, mpfr_get_si(y, MPFR_RNDN), kDown);
    case Lgamma: return mpfr_lgamma(result, &sign, x, kDown);
    case Log: return mpfr_log(result, x, kDown);
    case Log2: return mpfr_log2(result, x, kDown);
    case Log10: return mpfr_log10(result, x, kDown);
    case Log1p: return mpfr_log1p(result, x, kDown);
    case Pow:
    case Pown:
    case Powr: return mpfr_pow(result, x, y, kDown);
    case Remainder: return mpfr_remainder(result, x, y, kDown);
    case Rootn: return mpfr_rootn_si(result, x, mpfr_get_si(y, MPFR_RNDN), kDown);
    case Rsqrt: return mpfr_rec_sqrt(result, x, kDown);
    case Sin: return mpfr_sin(result, x, kDown);
    case Sinh: return mpfr_sinh(result, x, kDown);
    case Sinpi: return mpfr_sinpi(result, x, kDown);
    case Tan: return mpfr_tan(result, x, kDown);
    case Tanh: return mpfr_tanh(result, x, kDown);
    case Tanpi: return mpfr_tanpi(result, x, kDown);
    case Tgamma: return mpfr_gamma(result, x, kDown);
    case Imprecise:
    case Unspecified: break;
  }
  mpfr_set_nan(result);
  return 0;
}

/// The values of one function over a box of numbers, as the hull of those at its critical points.
class Image {
 public:
  Image(Function function, mpfr_prec_t precision)
      : numbers{BigFloat(precision, kInfinite), BigFloat(precision, -kInfinite)},
        function_(function),
        precision_(precision) {}

  void cover(BigRange x, const BigRange& y) {
    using enum Function;
    switch (function_) {
      case Sin:
      case Cos:
      case Tan:
      case Sinpi:
      case Cospi:
      case Tanpi: return coverWave(x);
      case Lgamma:
      case Tgamma:
        specials.mayBeMinus = function_ == Tgamma && x.contains(0);
        return x.isPoint() || x.low.compare(1.5) >= 0 ? corners(x, y) : anything();
      case Atan2:
      case Atan2pi:
        // The cut is along the negative axis, and a zero's sign decides on which side it lies.
        if (y.low.compare(0) > 0 || !x.contains(0)) return corners(x, y);
        return include(RealRange::around(function_ == Atan2 ? 3.1415926535897936 : 1));
      case Fmod:
      case Remainder: return coverRemainder(x, y);
      case Pow:
      case Pown:
      case Powr:
      case Rootn: return coverPower(x, y);
      case Imprecise:
      case Unspecified: return anything();
      default: break;
    }
    if (!clip(x, domainOf(function_))) return;
    corners(x, y);
    specials.mayBeMinus |= function_ == Rsqrt && x.contains(0);
  }

  /// An infinite operand counts as a limit, unless `isLiteral`.
  void add(const BigFloat& x, const BigFloat& y, bool isLiteral = false) {
    BigFloat value(precision_);
    const bool isExact = evaluateDown(function_, value.get(), x.get(), y.get()) == 0;
    if (mpfr_nan_p(value.get()) != 0) {
      specials.mayBeNan = true;
      return;
    }
    if (isExact && mpfr_inf_p(value.get()) != 0) {
      if (isLiteral || (mpfr_number_p(x.get()) != 0 && mpfr_number_p(y.get()) != 0))
        (value.compare(0) < 0 ? specials.mayBeMinus : specials.mayBePlus) = true;
      if (isLiteral) return;
    }
    mpfr_min(numbers.low.get(), numbers.low.get(), value.get(), MPFR_RNDD);
    if (!isExact) mpfr_nextabove(value.get());
    mpfr_max(numbers.high.get(), numbers.high.get(), value.get(), MPFR_RNDU);
  }

  BigRange numbers;
  FloatRange specials = FloatRange::none();

 private:
  void include(RealRange range) {
    mpfr_min(numbers.low.get(), numbers.low.get(), BigFloat(precision_, range.low).get(),
             MPFR_RNDD);
    mpfr_max(numbers.high.get(), numbers.high.get(), BigFloat(precision_, range.high).get(),
             MPFR_RNDU);
  }

  void anything() {
    include(RealRange::all());
    specials = {RealRange::none()};
  }

  /// False if nothing is left.
  bool clip(BigRange& x, RealRange domain) {
    specials.mayBeNan |= x.low.compare(domain.low) < 0 || x.high.compare(domain.high) > 0;
    if (x.high.compare(domain.low) < 0 || x.low.compare(domain.high) > 0) return false;
    if (x.low.compare(domain.low) <= 0) mpfr_set_d(x.low.get(), domain.low, MPFR_RNDN);
    if (x.high.compare(domain.high) > 0) mpfr_set_d(x.high.get(), domain.high, MPFR_RNDN);
    return true;
  }

  /// For a function that is monotone in each operand, on either side of 0.
  void corners(const BigRange& x, const BigRange& y) {
    const BigFloat zero(precision_);
    const auto forEnds = [&](const BigRange& range, const auto& visit) {
      visit(range.low);
      if (range.isPoint()) return;
      visit(range.high);
      if (range.contains(0)) visit(zero);
    };
    forEnds(x, [&](const BigFloat& first) {
      forEnds(y, [&](const BigFloat& second) { add(first, second); });
    });
  }

  void coverWave(const BigRange& x) {
    using enum Function;
    const bool hasPi = function_ == Sinpi || function_ == Cospi || function_ == Tanpi;
    const bool isCosine = function_ == Cos || function_ == Cospi;
    const bool isTangent = function_ == Tan || function_ == Tanpi;
    BigFloat scratch(precision_);
    mpfr_sub(scratch.get(), x.high.get(), x.low.get(), MPFR_RNDU);
    // Within less than half a period, the sign of the slope changes at most once.
    const bool isShort = scratch.compare(hasPi ? 0.9 : 3) < 0;
    const auto slopeAt = [&](const BigFloat& at) {
      evaluateDown(isCosine ? (hasPi ? Sinpi : Sin) : (hasPi ? Cospi : Cos), scratch.get(),
                   at.get(), nullptr);
      return (isCosine ? -1 : 1) * mpfr_sgn(scratch.get());
    };
    const int first = isShort ? slopeAt(x.low) : 0;
    const int last = isShort ? slopeAt(x.high) : 0;
    if (isTangent && first * last <= 0) {
      if (!x.isPoint()) include(RealRange::all());
      specials.mayBeMinus = specials.mayBePlus = hasPi;
      return;
    }
    if (!isShort) return include({-1, 1});
    add(x.low, x.low);
    add(x.high, x.high);
    if (first * last < 0) include({1.0 * first, 1.0 * first});
  }

  void coverRemainder(const BigRange& x, const BigRange& y) {
    if (x.isPoint() && y.isPoint()) return add(x.low, y.low);
    specials.mayBeNan = y.contains(0);
    const RealRange dividend = x.outward();
    const RealRange size =
        RealRange::around(std::min(dividend.magnitude(), y.outward().magnitude()));
    include(function_ == Function::Fmod ? meet(size, hull(dividend, {})) : size);
  }

  void coverPower(BigRange x, const BigRange& y) {
    const bool isWhole =
        function_ != Function::Powr && y.isPoint() && mpfr_integer_p(y.low.get()) != 0;
    if (function_ == Function::Rootn && (!y.isPoint() || y.contains(0))) return anything();
    if (function_ == Function::Powr) specials.mayBeNan = x.contains(0) && y.contains(0);
    const bool isEvenRoot =
        function_ == Function::Rootn && mpfr_get_si(y.low.get(), MPFR_RNDN) % 2 == 0;
    if (x.low.compare(0) < 0 && !y.isPoint() && function_ != Function::Powr) {
      anything();
      specials.mayBeNan = function_ == Function::Pow;
      return;
    }
    if ((!isWhole || isEvenRoot) && !clip(x, {0, kInfinite})) return;
    corners(x, y);
    if (!x.contains(0) || y.low.compare(0) >= 0) return;
    specials.mayBeMinus = function_ != Function::Powr;
    if (x.low.compare(0) >= 0) return;
    add(BigFloat(precision_, -0.0), y.low);
  }

  Function function_;
  mpfr_prec_t precision_;
};

}  // namespace

RealRange domainOf(Function function) {
  using enum Function;
  switch (function) {
    case Acos:
    case Acospi:
    case Asin:
    case Asinpi:
    case Atanh: return {-1, 1};
    case Acosh: return {1, kInfinite};
    case Log:
    case Log2:
    case Log10:
    case Rsqrt: return {0, kInfinite};
    case Log1p: return {-1, kInfinite};
    default: return RealRange::all();
  }
}

FloatRange imageOf(Function function, const FloatRange& x, const FloatRange& y) {
  constexpr mpfr_prec_t kPrecision = std::numeric_limits<double>::digits;
  const bool isBinary = takesFloats(function) || takesInteger(function);
  const FloatRange second = isBinary ? y : FloatRange::only(0);
  if (function == Function::Imprecise || function == Function::Unspecified ||
      (isBinary && (x.mayBeSpecial() || y.mayBeSpecial()))) {
    const bool isNatural = function == Function::Hypot ||
                           (function == Function::Pow && x.numbers.low > 0 && !x.mayBeMinus);
    if (!isNatural) return {};
    return {{0, kInfinite}, x.mayBeNan || y.mayBeNan, false, true};
  }
  const auto big = [](RealRange range) {
    return BigRange{BigFloat(kPrecision, range.low + 0.0), BigFloat(kPrecision, range.high + 0.0)};
  };
  Image image(function, kPrecision);
  if (!x.numbers.isEmpty() && !second.numbers.isEmpty())
    image.cover(big(x.numbers), big(second.numbers));
  FloatRange result = image.specials;
  const RealRange numbers = image.numbers.outward();
  if (numbers.low != kInfinite && numbers.high != -kInfinite) result.numbers = numbers;
  result.mayBeNan |= x.mayBeNan;
  for (const double infinity : {-kInfinite, kInfinite}) {
    if (!x.contains(infinity)) continue;
    Image limit(function, kPrecision);
    limit.add(BigFloat(kPrecision, infinity), BigFloat(kPrecision), true);
    limit.specials.numbers = limit.numbers.outward();
    result = hull(result, limit.specials);
  }
  return result;
}

std::optional<Real> imageOf(Function function, const Real& x, const Real& y) {
  constexpr mpfr_prec_t kPrecision = 192;
  constexpr mpfr_exp_t kLargestExponent = 4096;
  const auto big = [](const Real& real) {
    BigRange range{BigFloat(kPrecision), BigFloat(kPrecision)};
    mpfr_set_q(range.low.get(), real.low().get_mpq_t(), MPFR_RNDD);
    mpfr_set_q(range.high.get(), real.high().get_mpq_t(), MPFR_RNDU);
    return range;
  };
  Image image(function, kPrecision);
  image.cover(big(x), big(y));
  if (image.specials.mayBeSpecial()) return std::nullopt;
  std::array<mpq_class, 2> ends;
  for (const bool isHigh : {false, true}) {
    mpfr_ptr end = (isHigh ? image.numbers.high : image.numbers.low).get();
    if (mpfr_zero_p(end) != 0) continue;
    if (mpfr_number_p(end) == 0 || mpfr_get_exp(end) > kLargestExponent) return std::nullopt;
    // A tiny end would take too many digits, so it moves outward.
    const int sign = mpfr_sgn(end);
    if (mpfr_get_exp(end) < -kLargestExponent)
      mpfr_set_si_2exp(end, (sign > 0) == isHigh ? sign : 0, -kLargestExponent, MPFR_RNDN);
    mpfr_get_q(ends[isHigh ? 1 : 0].get_mpq_t(), end);
  }
  return Real(ends[0], ends[1]);
}

}  // namespace clprove::term
