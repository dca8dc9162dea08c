#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/result.hpp"

namespace clprove::report {

/// Without a byte-order mark or endings. Like Clang, it takes LF, CRLF and a lone CR for one.
std::vector<std::string_view> splitLines(std::string_view source);

/// A source line, cut around the expression that a location points at.
struct Excerpt {
  std::string_view before;
  std::string_view marked;
  std::string_view after;
};

/// Nothing if the result does not have that line. It refers into the result.
std::optional<Excerpt> excerptAt(const plan::Result& result, const SourceLocation& location);

/// The three parts as printable text, without the far ends of a very long line.
struct ShownExcerpt {
  explicit ShownExcerpt(const Excerpt& excerpt);
  [[nodiscard]] std::string line() const { return before + marked + after; }
  std::string before;
  std::string marked;
  std::string after;
};

/// "file:line:column", as far as they are known; printable.
std::string formatLocation(const SourceLocation& location);

}  // namespace clprove::report
