#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "plan/utf8.hpp"
#include "support/text.hpp"

namespace clprove::report {
namespace {

/// Calls `visit(bytes, character)` for each character, and for each stray byte with none.
template <class Visit>
void forEachCharacter(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const auto character = plan::firstCharacter(text);
    const std::size_t bytes = character ? character->bytes : 1;
    visit(text.substr(0, bytes), character);
    text.remove_prefix(bytes);
  }
}

bool isIn(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::any_of(ranges.begin(), ranges.end(), [&](const auto& range) {
    return code >= range.first && code <= range.second;
  });
}

bool isControl(char32_t code) {
  return isIn(code, {{0, 0x1F},
                     {0x7F, 0x9F},
                     {0x200E, 0x200F},
                     {0x2028, 0x202E},
                     {0x2066, 0x2069},
                     {0xFFFE, 0xFFFF}});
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

std::string printable(std::string_view text) {
  constexpr char32_t kByteOrderMark = 0xFEFF;
  std::string result;
  forEachCharacter(text, [&](std::string_view bytes, const auto& character) {
    if (bytes == "\t")
      result += "    ";
    else if (!character || (bytes.size() == 1 && isControl(character->code)))
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    else if (isControl(character->code))
      result += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character->code));
    else if (character->code != kByteOrderMark)
      result += bytes;
  });
  return result;
}

std::string printableLines(std::string_view text, std::string_view indent) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string> lines;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(printable(line));
  }
  return join(lines, "\n" + std::string(indent));
}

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
