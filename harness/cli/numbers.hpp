#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "plan/plan.hpp"
#include "term/type.hpp"

/// Numbers as people type them. Each function throws an Error that says what it expected.
namespace clprove::cli {

/// An unsigned literal: 16, 0x10, 0b101, 16u, 16UL, 1_000, 1e6, or 64K, 4M and 1G in powers of
/// 1024. Nothing if the text is not one; an Error if it is one that is too large or ambiguous.
std::optional<std::uint64_t> parseLiteral(std::string_view text);

std::uint64_t parseCount(std::string_view text, std::uint64_t least = 0,
                         std::uint64_t most = ~std::uint64_t{0});

/// The bits of a float literal as in C, of inf, nan, or of a name such as FLT_MAX.
std::uint64_t parseFloat(std::string_view text, term::Type type);

/// 1.5, 90s, 5m or 2h.
double parseSeconds(std::string_view text);
/// 512, 512M or 4G.
std::uint64_t parseMebibytes(std::string_view text);

struct Sizes {
  plan::Extent extent;
  unsigned dimensions = 0;
};

/// One to three sizes, as in 16,16 or 16x16. The other dimensions get `fill`.
Sizes parseSizes(std::string_view text, std::uint64_t fill = 1);

}  // namespace clprove::cli
