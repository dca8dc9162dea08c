#include "arith/number.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

namespace clprove::arith {

namespace {

Int saturatedProduct(Int x, Int y) {
  if (x == 0 || y == 0) return 0;
  Int product = 0;
  if (isWord(x) && isWord(y)) return std::clamp(x * y, -kInfinity, kInfinity);
  if (__builtin_mul_overflow(x, y, &product)) return (x < 0) == (y < 0) ? kInfinity : -kInfinity;
  return std::clamp(product, -kInfinity, kInfinity);
}

/// A lower bound that is too high to hold stays a finite one.
Range bounded(Int low, Int high) {
  return {std::clamp(low, -kInfinity, kInfinity - 1), std::clamp(high, 1 - kInfinity, kInfinity)};
}

}  // namespace

Int gcd(Int x, Int y) {
  x = magnitude(x);
  y = magnitude(y);
  while (y != 0 && !(isWord(x) && isWord(y))) x = std::exchange(y, x % y);
  return y == 0 ? x : std::gcd(static_cast<std::int64_t>(x), static_cast<std::int64_t>(y));
}

std::string toString(Int x) { return fmt::format("{}", x); }

Range operator+(const Range& a, const Range& b) {
  return bounded(a.low == -kInfinity || b.low == -kInfinity ? -kInfinity : a.low + b.low,
                 a.high == kInfinity || b.high == kInfinity ? kInfinity : a.high + b.high);
}

Range operator*(const Range& a, const Range& b) {
  const auto [low, high] =
      std::minmax({saturatedProduct(a.low, b.low), saturatedProduct(a.low, b.high),
                   saturatedProduct(a.high, b.low), saturatedProduct(a.high, b.high)});
  return bounded(low, high);
}

}  // namespace clprove::arith
