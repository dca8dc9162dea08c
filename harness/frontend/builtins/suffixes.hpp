#pragma once

#include <array>
#include <optional>

#include "term/op.hpp"

namespace clprove::frontend::builtins {

/// How the name of a built-in gives the width of a vector.
inline constexpr std::array kWidthSuffixes{"", "2", "3", "4", "8", "16"};

struct RoundingSuffix {
  const char* text;
  std::optional<term::Rounding> rounding;  ///< Without one, the default for the target type.
};

inline constexpr std::array<RoundingSuffix, 5> kRoundingSuffixes{{
    {"", std::nullopt},
    {"_rte", term::Rounding::NearestEven},
    {"_rtz", term::Rounding::TowardZero},
    {"_rtp", term::Rounding::Up},
    {"_rtn", term::Rounding::Down},
}};

}  // namespace clprove::frontend::builtins
