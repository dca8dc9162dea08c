#include "term/normal/coefficients.hpp"

#include <array>
#include <cmath>
#include <deque>

#include "term/float_bits.hpp"
#include "term/layout.hpp"
#include "term/node_table.hpp"
#include "term/normal/literals.hpp"
#include "term/rational.hpp"

namespace clprove::term::normal {
namespace {

constexpr Coefficient kFirstPooled = Coefficient{1} << 62;
constexpr std::size_t kMaxBits = 1 << 16;
constexpr std::size_t kMaxPooledBits = std::size_t{1} << 30;

Term doubleConstant(Store& store, double value) {
  return store.constant(kF64, fromDouble(kF64, value));
}

/// By Horner's rule, over digits that a double holds exactly.
Term integerTerm(Store& store, const mpz_class& x) {
  constexpr unsigned kDigitBits = 48;
  const mpz_class magnitude = abs(x);
  const Term base = doubleConstant(store, std::ldexp(1.0, kDigitBits));
  Term term = kNone;
  for (std::size_t i = (mpz_sizeinbase(x.get_mpz_t(), 2) - 1) / kDigitBits + 1; i-- > 0;) {
    const mpz_class digit = (magnitude >> (i * kDigitBits)) & ((1UL << kDigitBits) - 1);
    const Term next = doubleConstant(store, digit.get_d() * sgn(x));
    term = term == kNone ? next : store.verbatim(Op::Fma, kF64, term, base, next);
  }
  return term;
}

}  // namespace

struct Rationals::Pool {
  /// A kernel has few constants and applies them many times.
  struct Remembered {
    Coefficient x = 0;
    Coefficient y = 0;
    Coefficient result = 0;
  };

  std::deque<mpq_class> numbers;
  std::size_t bits = 0;
  IndexTable places;
  std::array<std::array<Remembered, 512>, 2> results;

  [[nodiscard]] mpq_class value(Coefficient x) const {
    return isSmall(x) ? mpq_class(static_cast<std::int64_t>(x)) : numbers[x - kFirstPooled - 1];
  }

  Coefficient number(const mpq_class& x) {
    if (x.get_den() == 1 && x.get_num().fits_sint_p()) return x.get_num().get_si();
    const std::size_t size = bitSize(x);
    if (size > kMaxBits || bits > kMaxPooledBits) throw TooLarge{};
    const auto hash = mixHash(x.get_num().get_si() + size, x.get_den().get_ui());
    return kFirstPooled + places.findOrAdd(
                              static_cast<std::uint32_t>(hash),
                              [&](std::uint32_t place) { return numbers[place - 1] == x; },
                              [&] {
                                bits += size + 8 * sizeof(mpq_class);
                                numbers.push_back(x);
                                return static_cast<std::uint32_t>(numbers.size());
                              });
  }
};

Rationals::Rationals() : pool_(std::make_unique<Pool>()) {}

Rationals::~Rationals() = default;

Coefficient Rationals::combine(Coefficient x, Coefficient y, bool multiplies) {
  if (y == (multiplies ? 1 : 0)) return x;
  auto& results = pool_->results[multiplies ? 1 : 0];
  Pool::Remembered& known = results[mixHash(x, y) % results.size()];
  if (known.x != x || known.y != y) {
    known = {x, y,
             multiplies ? pool_->number(pool_->value(x) * pool_->value(y))
                        : pool_->number(pool_->value(x) + pool_->value(y))};
  }
  return known.result;
}

Coefficient Rationals::inverse(Coefficient nonZero) {
  return nonZero == 1 || nonZero + 1 == 0 ? nonZero : pool_->number(1 / pool_->value(nonZero));
}

Coefficient Rationals::round(Coefficient x, Rounding rounding) {
  return pool_->number(roundToInteger(pool_->value(x), rounding));
}

std::optional<Coefficient> Rationals::squareRoot(Coefficient x) {
  const auto root = exactSquareRoot(pool_->value(x));
  if (!root) return std::nullopt;
  return pool_->number(*root);
}

int Rationals::compare(Coefficient x, Coefficient y) const {
  if (isSmall(x) && isSmall(y)) return x == y ? 0 : (static_cast<std::int64_t>(x - y) < 0 ? -1 : 1);
  if (y == 0) return sgn(pool_->numbers[x - kFirstPooled - 1]);
  return cmp(pool_->value(x), pool_->value(y));
}

Coefficient Rationals::ofFloat(Type type, std::uint64_t finiteBits) {
  return pool_->number(rationalOfFloat(type, finiteBits));
}

Coefficient Rationals::ofLiteral(Type type, std::uint64_t finiteBits) {
  return pool_->number(intendedValue(type, finiteBits));
}

Coefficient Rationals::ofInteger(Scalar scalar, std::uint64_t bits) {
  return pool_->number(rationalOfInteger(scalar, bits));
}

std::optional<std::uint64_t> Rationals::toInteger(Coefficient x, Scalar scalar) const {
  return integerBits(pool_->value(x), scalar);
}

Term Rationals::toTerm(Store& store, Coefficient x) const {
  const mpq_class value = pool_->value(x);
  const double nearest = roundToDouble(value, Rounding::NearestEven);
  if (std::isfinite(nearest) && value == nearest) return doubleConstant(store, nearest);
  const Term numerator = integerTerm(store, value.get_num());
  if (value.get_den() == 1) return numerator;
  return store.verbatim(Op::FDiv, kF64, numerator, integerTerm(store, value.get_den()));
}

std::string Rationals::toString(Coefficient x) const {
  constexpr std::size_t kMaxFractionBits = 24;
  const mpq_class value = pool_->value(x);
  if (isSmall(x) || bitSize(value) <= kMaxFractionBits) return value.get_str();
  const double nearest = roundToDouble(value, Rounding::NearestEven);
  const Type type = toDouble(kF32, fromDouble(kF32, nearest)) == nearest ? kF32 : kF64;
  return formatValue({type}, fromDouble(type, nearest));
}

}  // namespace clprove::term::normal
