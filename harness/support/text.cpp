#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "support/error.hpp"

namespace clprove {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

bool isOneOf(char character, std::string_view set) {
  return set.find(character) != std::string_view::npos;
}

/// Levenshtein's, ignoring case.
std::size_t editDistance(std::string_view from, std::string_view to) {
  const auto lower = [](unsigned char character) { return std::tolower(character); };
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t index = 1; index < row.size(); ++index) {
      const std::size_t replace = diagonal + (lower(character) == lower(to[index - 1]) ? 0 : 1);
      diagonal = std::exchange(row[index], std::min({replace, row[index] + 1, row[index - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = '\0';
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char character = text[index];
    if (quote == '\0' && isOneOf(character, blanks)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    const bool escapes = character == '\\' && index + 1 < text.size() && quote != '\'' &&
                         (quote == '\0' || isOneOf(text[index + 1], "\"\\$`"));
    if (escapes) {
      words.back() += text[++index];
    } else if (quote == '\0' && isOneOf(character, "'\"")) {
      quote = character;
    } else if (quote != '\0' && character == quote) {
      quote = '\0';
    } else {
      words.back() += character;
    }
  }
  if (quote != '\0') throw Error(fmt::format("a quote ({}) is not closed", quote));
  return words;
}

std::string quoteWord(std::string_view word) {
  const auto plain = [](char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           isOneOf(character, "_-+=.,/:@%");
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char character : word) {
    quoted += character == '\'' ? std::string("'\\''") : std::string(1, character);
  }
  return quoted + "'";
}

std::string suggestNames(std::string_view wrong, const std::vector<std::string>& names,
                         std::string_view plural) {
  if (names.empty()) return fmt::format("there are no {}", plural);
  const auto nearest = std::min_element(
      names.begin(), names.end(), [&](const std::string& first, const std::string& second) {
        return editDistance(wrong, first) < editDistance(wrong, second);
      });
  const std::string list = fmt::format("{} are: {}", plural, join(names, ", "));
  const std::size_t longer = std::max(wrong.size(), nearest->size());
  if (editDistance(wrong, *nearest) > longer / 2) return "the " + list;
  return fmt::format("did you mean '{}'? The {}", *nearest, list);
}

}  // namespace clprove
