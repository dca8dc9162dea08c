#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clprove::device {

/// A line as the preprocessor sees it: it runs on over escaped newlines and through comments.
struct LogicalLine {
  std::string_view text;  ///< Without its last newline.
  std::uint32_t number = 1;
  std::uint32_t nextNumber = 2;
  std::string code;       ///< Without comments.
  std::string directive;  ///< "ifdef", or empty.
  std::string operand;    ///< The code after the directive.
};

std::vector<LogicalLine> logicalLines(std::string_view source);

}  // namespace clprove::device
