#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace clprove::plan {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
};

/// The character with which a non-empty text starts, if it is well-formed UTF-8.
std::optional<Character> firstCharacter(std::string_view text);

bool isUtf8(std::string_view text);

}  // namespace clprove::plan
