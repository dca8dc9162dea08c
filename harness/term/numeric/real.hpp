#pragma once

#include <optional>
#include <utility>

#include <string>
#include "term/function.hpp"
#include "term/numeric/real_range.hpp"
#include "term/rational.hpp"

namespace clprove::term {

/// A real number, known to lie between two rationals. It is a point until something irrational
/// happens to it or its digits grow too many.
class Real {
 public:
  explicit Real(mpq_class point) : low_(std::move(point)) { shorten(); }
  Real(mpq_class low, mpq_class high);

  [[nodiscard]] const mpq_class& low() const { return low_; }
  [[nodiscard]] const mpq_class& high() const { return high_ ? *high_ : low_; }
  [[nodiscard]] bool isPoint() const { return !high_; }
  /// False once it is so large or so small that computing on would take too long.
  [[nodiscard]] bool isTractable() const;
  [[nodiscard]] RealRange outward() const;
  /// Nothing if the bounds are too far apart to tell.
  [[nodiscard]] std::optional<long double> nearest() const;
  [[nodiscard]] std::string decimal(unsigned digits) const;

 private:
  void shorten();

  mpq_class low_;
  std::optional<mpq_class> high_;
};

Real operator-(const Real& x);
Real operator+(const Real& x, const Real& y);
Real operator*(const Real& x, const Real& y);
Real maximum(const Real& x, const Real& y);

/// These give nothing where the answer is not certain, or there may be none.
std::optional<bool> isLess(const Real& x, const Real& y);
std::optional<Real> quotient(const Real& x, const Real& y);
std::optional<Real> squareRoot(const Real& x);
/// `y` is 0 for a function of one operand.
std::optional<Real> applyFunction(Function function, const Real& x, const Real& y);

}  // namespace clprove::term
