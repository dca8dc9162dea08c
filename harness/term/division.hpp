#pragma once

#include <cstdint>

#include "term/type.hpp"

namespace clprove::term {

/// The `aux` of an FDiv or FSqrt that has no more error than its rounding. To drop it is sound.
inline constexpr std::uint8_t kCorrectlyRounded = 1;

constexpr bool dividesCorrectly(Type type, std::uint8_t aux) {
  return type == kF64 || aux == kCorrectlyRounded;
}

}  // namespace clprove::term
