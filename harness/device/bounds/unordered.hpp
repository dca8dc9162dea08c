#pragma once

#include <cstdint>
#include <limits>

#include "device/bounds/enclosure.hpp"

namespace clprove::device {

/// What bounds the rounding of a sum, or of a product, of some operands taken in any order.
class Unordered {
 public:
  Unordered() = default;
  static Unordered summand(const Enclosure& value);
  static Unordered factor(const Enclosure& value);

  /// The operands of both. It also covers those of either alone.
  friend Unordered operator+(const Unordered& a, const Unordered& b);

  /// Widens the enclosure of the result in one order to that in all.
  [[nodiscard]] Enclosure anyOrder(const Enclosure& oneOrder, term::Type type, bool product) const;

 private:
  double count_ = 0;
  /// Bounds every partial sum; for a product, the size of every partial product's exponent.
  double mass_ = 0;
  /// Each summand is a multiple of this power of two; 0 if that is not known.
  double quantum_ = std::numeric_limits<double>::infinity();
};

}  // namespace clprove::device
