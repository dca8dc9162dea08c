#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Names, paths and sources are arbitrary bytes. These functions read them, and make them safe to
/// show.
namespace clprove {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
};

/// The character with which a non-empty text starts, if it is well-formed UTF-8.
std::optional<Character> firstCharacter(std::string_view text);

/// Calls `visit(bytes, character)` for each character, and for each stray byte with none.
template <class Visit>
void forEachCharacter(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const auto character = firstCharacter(text);
    const std::size_t bytes = character ? character->bytes : 1;
    visit(text.substr(0, bytes), character);
    text.remove_prefix(bytes);
  }
}

bool isUtf8(std::string_view text);

/// One line of valid UTF-8 that can steer neither a terminal nor the direction of writing, and that
/// XML allows. Other bytes and characters are spelt out, as \x1b or \u202e; a tab becomes spaces.
std::string printable(std::string_view text);

/// Like `printable`, but keeps line breaks and puts `indent` after each.
std::string printableLines(std::string_view text, std::string_view indent = {});

}  // namespace clprove
