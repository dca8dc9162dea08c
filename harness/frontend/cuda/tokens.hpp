#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Reads CUDA files as people have them, of which only a part has to build.
namespace clprove::frontend::cuda {

struct Token {
  std::string_view text;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  /// A name or a keyword.
  [[nodiscard]] bool isWord() const;
  bool operator==(std::string_view other) const { return text == other; }
};

/// Where the C++ token that starts at `at` ends.
std::size_t endOfToken(std::string_view text, std::size_t at);

/// Skips comments and spliced line ends. The end of a directive is a token of its own, "\n".
std::vector<Token> tokenize(std::string_view text);

/// Whether the word is one of those in `list`, which blanks separate.
bool isListed(std::string_view word, std::string_view list);

/// With no more blanks than a reader needs.
std::string spell(std::span<const Token> tokens);

}  // namespace clprove::frontend::cuda
