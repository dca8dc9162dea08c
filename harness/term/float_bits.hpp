#pragma once

#include <cstdint>

#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::term {

constexpr unsigned fractionBits(Type type) {
  if (type == kF16) return 10;
  if (type == kBF16) return 7;
  return type == kF32 ? 23 : 52;
}
constexpr std::uint64_t signBit(Type type) { return std::uint64_t{1} << (type.bits() - 1); }
constexpr std::uint64_t magnitudeBits(Type type, std::uint64_t bits) {
  return bits & (type.mask() >> 1);
}
constexpr std::uint64_t smallestNormalBits(Type type) {
  return std::uint64_t{1} << fractionBits(type);
}
constexpr std::uint64_t infinityBits(Type type) { return signBit(type) - smallestNormalBits(type); }
constexpr bool isNan(Type type, std::uint64_t bits) {
  return magnitudeBits(type, bits) > infinityBits(type);
}
constexpr bool isFinite(Type type, std::uint64_t bits) {
  return magnitudeBits(type, bits) < infinityBits(type);
}
constexpr bool isDenormal(Type type, std::uint64_t bits) {
  return magnitudeBits(type, bits) != 0 && magnitudeBits(type, bits) < smallestNormalBits(type);
}

/// A finite number: significand * 2^exponent, with a sign.
struct Dyadic {
  bool negative = false;
  std::uint64_t significand = 0;
  int exponent = 0;
};

Dyadic toDyadic(Type type, std::uint64_t finiteBits);
std::uint64_t fromDyadic(Type type, Dyadic number, Rounding rounding);

/// Exact, since a double holds every value of every float type.
double toDouble(Type type, std::uint64_t bits);
/// Every NaN gives the same quiet NaN.
std::uint64_t fromDouble(Type type, double value, Rounding rounding = Rounding::NearestEven);

/// Whether the double operation rounds nothing. Near underflow the answer is a cautious no.
bool sumIsExact(double a, double b);
bool productIsExact(double a, double b);

}  // namespace clprove::term
