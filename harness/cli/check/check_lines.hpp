#pragma once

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

}  // namespace clprove::cli
