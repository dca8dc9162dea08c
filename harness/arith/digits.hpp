#pragma once

#include "arith/relaxation.hpp"

namespace clprove::arith {

/// Reads an inequality as a mixed-radix number: a sum of digits, each times a product of sizes. Its
/// lemmas are such a product times something that is not negative. They put in the extremes of each
/// digit, which leaves a linear question about products of sizes.
class Digits {
 public:
  /// `broken` are those of the `inequalities` that the point meets only with wrong products.
  Digits(Algebra& algebra, const Relaxation& relaxation, std::span<const Held> inequalities,
         std::vector<Held> broken, Valuation& point)
      : algebra_(algebra),
        relaxation_(relaxation),
        inequalities_(inequalities),
        broken_(std::move(broken)),
        point_(point) {}

  /// From the inequalities that bound a digit as they stand, as a guard does.
  std::vector<Held> fromGuards();
  /// From the bounds of each digit in terms of the sizes; and those of each quotient by a size.
  std::vector<Held> fromCeilings();
  /// A product of sizes is at least any of its divisors.
  std::vector<Held> fromDivisors();
  /// Two products of sizes that differ in one factor are in the order of those.
  std::vector<Held> fromOrderedSizes();

  /// Three cases of an equation: its highest digit is above zero, below, or else zero with the
  /// rest.
  struct Split {
    Held cases;
    std::vector<Formula> lemmas;  ///< The products in the first two.
    Formula isZero = kAlways;     ///< The third, which makes the equation needless.
    Polynomial equation;
  };
  /// `heights` rank the sizes. With `triesLower`, it goes on to lower digits if `isNew` refuses the
  /// highest.
  std::optional<Split> byHighestDigit(const absl::flat_hash_map<Atom, double>& heights,
                                      const std::function<bool(Formula)>& isNew, bool triesLower);

 private:
  struct Digit {
    Monomial radix;
    Polynomial value;
  };
  [[nodiscard]] bool isSize(const Monomial& monomial) const;
  [[nodiscard]] std::vector<Digit> digitsOf(const Polynomial& a) const;
  /// Why no factor is negative; nothing if one may be.
  std::optional<Reason> isNatural(const Monomial& radix);
  void boundQuotient(Atom atom, std::vector<Held>& lemmas);

  Algebra& algebra_;
  const Relaxation& relaxation_;
  std::span<const Held> inequalities_;
  std::vector<Held> broken_;
  Valuation& point_;
  absl::flat_hash_map<Atom, Elimination::Bound> lows_;
};

/// A guess at how many other sizes each is a product of, from premises such as `pitch * rows <=
/// slice`.
absl::flat_hash_map<Atom, double> heightsOfSizes(const Algebra& algebra,
                                                 std::span<const Formula> formulas);

}  // namespace clprove::arith
