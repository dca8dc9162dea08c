#pragma once

#include "solver/smt/expr.hpp"
#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::solver::smt {

/// An IEEE float held as its bits, so that copies keep NaN payloads, with the operations that are
/// cheaper on bits than in Z3's theory of floats.
class FloatBits {
 public:
  FloatBits(Expr bits, term::Type type);

  [[nodiscard]] const Expr& bits() const { return bits_; }
  [[nodiscard]] term::Type type() const { return type_; }
  [[nodiscard]] unsigned exponentWidth() const { return width_ - 1 - fraction_; }

  [[nodiscard]] Expr isNegative() const { return topBit(bits_); }
  [[nodiscard]] Expr magnitude() const { return extract(bits_, 0, width_ - 1); }
  [[nodiscard]] Expr isNan() const;
  [[nodiscard]] Expr isFinite() const;
  [[nodiscard]] Expr isZero() const { return smt::isZero(magnitude()); }
  [[nodiscard]] Expr isDenormal() const { return smt::isZero(exponent()) && !isZero(); }

  [[nodiscard]] Expr withSign(const Expr& negative) const;
  [[nodiscard]] Expr zero(const Expr& negative) const;
  [[nodiscard]] Expr quietNan() const;

  [[nodiscard]] Expr equals(const FloatBits& other) const;
  [[nodiscard]] Expr isLess(const FloatBits& other) const;
  [[nodiscard]] Expr isAtMost(const FloatBits& other) const;

  /// Rounded to an integral value; NaN stays as it is.
  [[nodiscard]] Expr integral(term::Rounding rounding) const;
  /// Whether the value, cut toward zero, is one of `to`.
  [[nodiscard]] Expr fits(term::Scalar to) const;
  /// Cut toward zero, if it `fits`.
  [[nodiscard]] Expr truncated(unsigned width) const;

 private:
  [[nodiscard]] Expr exponent() const { return extract(bits_, fraction_, exponentWidth()); }
  [[nodiscard]] std::uint64_t bias() const {
    return (std::uint64_t{1} << (exponentWidth() - 1)) - 1;
  }
  /// The magnitude of 2^exponent, or of infinity if that is too large.
  [[nodiscard]] Expr powerOfTwo(int exponent) const;

  Expr bits_;
  term::Type type_;
  unsigned width_;
  unsigned fraction_;
};

}  // namespace clprove::solver::smt
