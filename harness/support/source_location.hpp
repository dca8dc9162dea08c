#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace clprove {

/// Lines and byte columns count from 1; line 0 means that the place is not known.
struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  friend auto operator<=>(const SourceLocation&, const SourceLocation&) = default;  // NOLINT
};

/// A call of `function` at `location`.
struct Call {
  std::string function;
  SourceLocation location;
  friend auto operator<=>(const Call&, const Call&) = default;  // NOLINT
};

/// A place in a kernel with the calls that lead to it, innermost first.
struct Site {
  SourceLocation location;
  std::vector<Call> calls;
  friend auto operator<=>(const Site&, const Site&) = default;  // NOLINT
};

}  // namespace clprove
