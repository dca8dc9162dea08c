#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/utf8.hpp"

namespace clprove::report {

/// For element content and quoted attributes of XML and HTML. The text must be printable.
std::string escapeMarkup(std::string_view text);

std::size_t countCharacters(std::string_view text);
/// The terminal columns that printable text takes.
std::size_t displayWidth(std::string_view text);

/// "1 state", "12,345 states".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace clprove::report
