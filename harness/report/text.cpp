#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "support/utf8.hpp"

namespace clprove::report {
namespace {

bool isIn(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::any_of(ranges.begin(), ranges.end(), [&](const auto& range) {
    return code >= range.first && code <= range.second;
  });
}

std::size_t widthOf(char32_t code) {
  if (isIn(code, {{0x300, 0x36F}, {0x200B, 0x200D}, {0xFE00, 0xFE0F}})) return 0;
  const bool wide = isIn(code, {{0x1100, 0x115F},
                                {0x2E80, 0xA4CF},
                                {0xAC00, 0xD7A3},
                                {0xF900, 0xFAFF},
                                {0xFF00, 0xFF60},
                                {0x1F300, 0x1FAFF},
                                {0x20000, 0x3FFFD}});
  return wide ? 2 : 1;
}

}  // namespace

std::string escapeMarkup(std::string_view text) {
  std::string result;
  for (const char c : text) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      case '\'': result += "&#39;"; break;
      default: result += c;
    }
  }
  return result;
}

std::size_t countCharacters(std::string_view text) {
  std::size_t count = 0;
  forEachCharacter(text, [&](std::string_view, const auto&) { ++count; });
  return count;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  forEachCharacter(text, [&](std::string_view, const auto& character) {
    width += character ? widthOf(character->code) : 1;
  });
  return width;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

}  // namespace clprove::report
