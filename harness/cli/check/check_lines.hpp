#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clprove::cli {

/// A `// check: FLAGS` comment.
struct CheckLine {
  unsigned number = 0;
  std::string flags;
};

/// The check comments that start a line. One that ends in a backslash goes on in the next comment.
std::vector<CheckLine> findCheckLines(std::string_view source);

/// The names in `// unchecked: NAME, NAME` comments.
std::set<std::string> findUncheckedKernels(std::string_view source);

}  // namespace clprove::cli
