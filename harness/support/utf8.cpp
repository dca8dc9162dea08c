#include "support/utf8.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdint>

#include "support/text.hpp"

namespace clprove {

static bool isControl(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  return within(0, 0x1F) || within(0x7F, 0x9F) || within(0x200E, 0x200F) ||
         within(0x2028, 0x202E) || within(0x2066, 0x2069) || within(0xFFFE, 0xFFFF);
}

std::optional<Character> firstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead, 1};
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t code = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kLeastOfLength[bytes] || code > 0x10FFFF || surrogate) return std::nullopt;
  return Character{code, bytes};
}

bool isUtf8(std::string_view text) {
  while (!text.empty()) {
    const auto character = firstCharacter(text);
    if (!character) return false;
    text.remove_prefix(character->bytes);
  }
  return true;
}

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

}  // namespace clprove
