#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "term/store.hpp"

namespace clprove::term::normal {

/// A residue modulo 2^n, or a rational as Rationals numbers them. Either way equal numbers have
/// equal bits, 0 is 0 and 1 is 1.
using Coefficient = std::uint64_t;

/// Thrown when a normal form outgrows its limits.
struct TooLarge {};

/// Small integers stand for themselves, in two's complement; any other rational for its place in a
/// pool.
class Rationals {
 public:
  Rationals();
  ~Rationals();

  Coefficient add(Coefficient x, Coefficient y) {
    if (isSmall(x) && isSmall(y) && isSmall(x + y)) return x + y;
    return x == 0 ? y : combine(x, y, false);
  }
  Coefficient multiply(Coefficient x, Coefficient y) {
    if (isSmall(x) && isSmall(y) && isSmall(x * y)) return x * y;
    return x == 1 ? y : combine(x, y, true);
  }
  Coefficient inverse(Coefficient nonZero);
  Coefficient round(Coefficient x, Rounding rounding);
  /// Nothing unless the root is rational.
  std::optional<Coefficient> squareRoot(Coefficient x);
  [[nodiscard]] int compare(Coefficient x, Coefficient y) const;

  Coefficient ofFloat(Type type, std::uint64_t finiteBits);
  /// See intendedValue.
  Coefficient ofLiteral(Type type, std::uint64_t finiteBits);
  Coefficient ofInteger(Scalar scalar, std::uint64_t bits);
  /// Nothing unless the number is an integer of that kind.
  [[nodiscard]] std::optional<std::uint64_t> toInteger(Coefficient x, Scalar scalar) const;
  /// A double-precision term that has exactly this value in the real view.
  Term toTerm(Store& store, Coefficient x) const;
  [[nodiscard]] std::string toString(Coefficient x) const;

 private:
  struct Pool;
  static bool isSmall(Coefficient x) { return x + (1U << 31) < std::uint64_t{1} << 32; }
  Coefficient combine(Coefficient x, Coefficient y, bool multiplies);

  std::unique_ptr<Pool> pool_;
};

/// The coefficients of one type: rationals for a float, residues for an integer.
class Ring {
 public:
  Ring(Rationals& rationals, Type type) : rationals_(&rationals), type_(type) {}

  [[nodiscard]] Coefficient add(Coefficient x, Coefficient y) const {
    return type_.isFloat() ? rationals_->add(x, y) : (x + y) & type_.mask();
  }
  [[nodiscard]] Coefficient multiply(Coefficient x, Coefficient y) const {
    return type_.isFloat() ? rationals_->multiply(x, y) : x * y & type_.mask();
  }
  [[nodiscard]] Coefficient negate(Coefficient x) const { return multiply(x, ~Coefficient{0}); }
  [[nodiscard]] bool isNegative(Coefficient x) const {
    return type_.isFloat() ? rationals_->compare(x, 0) < 0 : signExtend(x, type_.bits()) < 0;
  }
  [[nodiscard]] std::string toString(Coefficient x) const {
    return type_.isFloat() ? rationals_->toString(x) : std::to_string(signExtend(x, type_.bits()));
  }

 private:
  Rationals* rationals_;
  Type type_;
};

}  // namespace clprove::term::normal
