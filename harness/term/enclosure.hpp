#pragma once

#include <optional>
#include <utility>

#include "term/function.hpp"
#include "term/rational.hpp"

namespace clprove::term {

/// A real number, known to lie between two rationals. It is a point until something irrational
/// happens to it or its digits grow too many.
class Enclosure {
 public:
  explicit Enclosure(mpq_class point) : low_(std::move(point)) { shorten(); }
  Enclosure(mpq_class low, mpq_class high);

  [[nodiscard]] const mpq_class& low() const { return low_; }
  [[nodiscard]] const mpq_class& high() const { return high_ ? *high_ : low_; }
  [[nodiscard]] bool isPoint() const { return !high_; }
  /// False once it is so large or so small that computing on would take too long.
  [[nodiscard]] bool isTractable() const;
  /// Nothing if the enclosure is too wide for a single-precision idea of the number.
  [[nodiscard]] std::optional<double> nearestDouble() const;

 private:
  void shorten();

  mpq_class low_;
  std::optional<mpq_class> high_;
};

Enclosure operator-(const Enclosure& x);
Enclosure operator+(const Enclosure& x, const Enclosure& y);
Enclosure operator*(const Enclosure& x, const Enclosure& y);
Enclosure maximum(const Enclosure& x, const Enclosure& y);

/// These give nothing where the answer is not certain, or there may be none.
std::optional<bool> isLess(const Enclosure& x, const Enclosure& y);
std::optional<Enclosure> quotient(const Enclosure& x, const Enclosure& y);
std::optional<Enclosure> squareRoot(const Enclosure& x);
/// `y` is 0 for a function of one operand.
std::optional<Enclosure> applyFunction(Function function, const Enclosure& x, const Enclosure& y);

}  // namespace clprove::term
