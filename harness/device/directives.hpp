#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprove::device {

/// A line as the preprocessor sees it: it runs on over escaped newlines and through comments.
struct LogicalLine {
  std::string_view text;  ///< Without its last line break.
  std::uint32_t number = 1;
  std::uint32_t nextNumber = 2;
  std::string code;       ///< Without comments.
  std::string directive;  ///< "ifdef", or empty.
  std::string operand;    ///< The code after the directive.

  /// The file of an #include, unless a macro names it.
  [[nodiscard]] std::optional<std::string> includedName() const;
  [[nodiscard]] bool includesByMacro() const { return directive == "include" && !includedName(); }
  /// The identifiers in a conditional.
  [[nodiscard]] std::vector<std::string> testedNames() const;
};

std::vector<LogicalLine> logicalLines(std::string_view source);

}  // namespace clprove::device
