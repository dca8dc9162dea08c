#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "arith/number.hpp"

namespace clprove::arith {

/// An integer that is no sum or product; see Algebra. 0 is none.
using Atom = std::uint32_t;

/// A product of atoms, the newest first.
struct Monomial {
  std::array<Atom, 6> atoms{};

  [[nodiscard]] unsigned degree() const {
    return std::find(atoms.begin(), atoms.end(), 0) - atoms.begin();
  }
  [[nodiscard]] std::span<const Atom> factors() const { return {atoms.data(), degree()}; }
  [[nodiscard]] bool has(Atom atom) const {
    return std::find(atoms.begin(), atoms.end(), atom) != atoms.end();
  }
  /// Less one occurrence of a factor that it has.
  [[nodiscard]] Monomial without(Atom atom) const;
  Monomial operator*(const Monomial& other) const;

  friend auto operator<=>(const Monomial&, const Monomial&) = default;  // NOLINT
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Monomial& x) {
    return Hash::combine_contiguous(std::move(hash), x.atoms.data(), x.atoms.size());
  }
};

/// With integer coefficients, in one normal form. Its arithmetic may throw TooLarge.
class Polynomial {
 public:
  struct Summand {
    Monomial monomial;
    Int coefficient = 0;
    friend bool operator==(const Summand&, const Summand&) = default;
  };

  Polynomial(Int number = 0) : constant_(checked(number)) {}
  static Polynomial of(Atom atom) { return of(Monomial{{atom}}); }
  static Polynomial of(const Monomial& monomial, Int coefficient = 1);

  /// All but the constant, in ascending order.
  [[nodiscard]] std::span<const Summand> summands() const { return summands_; }
  [[nodiscard]] Int constant() const { return constant_; }
  [[nodiscard]] bool isConstant() const { return summands_.empty(); }
  [[nodiscard]] unsigned degree() const;
  /// The atom that it is; else 0.
  [[nodiscard]] Atom asAtom() const;
  [[nodiscard]] Int coefficientOf(const Monomial& monomial) const;
  /// The greatest common divisor of the summands' coefficients.
  [[nodiscard]] Int content() const;
  /// With each coefficient and the constant divided, and rounded down.
  [[nodiscard]] Polynomial dividedBy(Int divisor) const;
  /// The `a` of `factor * a + b`, where no summand of `b` has the factor.
  [[nodiscard]] Polynomial cofactorOf(Atom factor) const;
  /// Likewise for a product.
  [[nodiscard]] Polynomial multipleOf(const Monomial& factors) const;

  void add(const Polynomial& other, Int scale = 1);
  friend Polynomial operator+(Polynomial a, const Polynomial& b) { return a.add(b), a; }
  friend Polynomial operator-(Polynomial a, const Polynomial& b) { return a.add(b, -1), a; }
  friend Polynomial operator-(const Polynomial& a) { return Polynomial() - a; }
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);

  friend bool operator==(const Polynomial&, const Polynomial&) = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Polynomial& x) {
    for (const Summand& one : x.summands_)
      hash =
          Hash::combine(std::move(hash), one.monomial, static_cast<std::uint64_t>(one.coefficient));
    return Hash::combine(std::move(hash), static_cast<std::uint64_t>(x.constant_),
                         x.summands_.size());
  }

 private:
  std::vector<Summand> summands_;
  Int constant_;
};

}  // namespace clprove::arith
