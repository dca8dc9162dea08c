#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace clprove::arith {

__extension__ using Int = __int128;

/// Thrown for a number or a polynomial that is past what this layer holds.
struct TooLarge {};

/// Each number is smaller than this. As the end of a range it stands for no bound.
inline constexpr Int kInfinity = Int{1} << 126;

inline Int magnitude(Int x) { return x < 0 ? -x : x; }

inline Int checked(Int x) {
  if (magnitude(x) >= kInfinity) throw TooLarge{};
  return x;
}

inline bool isWord(Int x) { return static_cast<std::int64_t>(x) == x; }

inline Int times(Int x, Int y) {
  if (isWord(x) && isWord(y)) return checked(x * y);
  Int product = 0;
  if (__builtin_mul_overflow(x, y, &product) || product <= -kInfinity) throw TooLarge{};
  return checked(product);
}

/// The divisor is positive.
inline Int floorDiv(Int x, Int y) {
  if (y == 1) return x;
  const Int quotient =
      isWord(x) && isWord(y) ? static_cast<std::int64_t>(x) / static_cast<std::int64_t>(y) : x / y;
  return quotient * y > x ? quotient - 1 : quotient;
}
inline Int floorMod(Int x, Int y) { return x - floorDiv(x, y) * y; }

Int gcd(Int x, Int y);
std::string toString(Int x);

/// The integers from `low` to `high`. Its arithmetic rounds outward to no bound, and never throws.
struct Range {
  Int low = -kInfinity;
  Int high = kInfinity;

  static Range only(Int x) { return {x, x}; }
  [[nodiscard]] bool isPoint() const { return low == high; }
  [[nodiscard]] bool contains(Int x) const { return low <= x && x <= high; }
  [[nodiscard]] bool covers(const Range& other) const {
    return low <= other.low && other.high <= high;
  }
  [[nodiscard]] Int nearest(Int x) const { return std::max(low, std::min(x, high)); }
};

Range operator+(const Range& a, const Range& b);
Range operator*(const Range& a, const Range& b);
inline Range hull(const Range& a, const Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}
inline Range meet(const Range& a, const Range& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

}  // namespace clprove::arith
