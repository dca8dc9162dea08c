#pragma once

#include <optional>

#include "cli/check/request.hpp"
#include "summary/contract/contract.hpp"

namespace clprove::cli {

/// What is taken for granted of the inputs that the flags of a check leave open.
struct Contract {
  struct Input {
    summary::Role role;
    std::optional<std::int64_t> low;
    std::optional<std::int64_t> high;
    std::vector<summary::Clause> clauses;
  };

  std::vector<Input> inputs;
  std::map<std::string, std::string> sizes;  ///< By buffer.
  std::optional<std::uint32_t> subGroupSize;

  /// As `--arg` takes it; empty if it may hold any value.
  [[nodiscard]] std::string rangeOf(const Input& input) const;
  /// The contract's flags alone.
  [[nodiscard]] Request flags() const;
  [[nodiscard]] Request addedTo(Request request) const;

  /// Raises the upper ends, within the types, until each leaves room for the lower ones. `given`
  /// has the greatest values of the other scalars.
  void makeRoom(const std::map<std::string, std::int64_t>& given);
  /// Of the inputs that have a value, those that are outside their range.
  [[nodiscard]] std::vector<std::string> brokenBy(
      const std::map<std::string, std::int64_t>& values) const;
};

/// The greatest value that a contract gives an input.
std::int64_t greatestFor(const summary::Role& role);

}  // namespace clprove::cli
