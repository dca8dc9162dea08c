#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "term/evaluate.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Terms laid out as a straight program, to be evaluated in the IEEE view on many inputs.
class Tape {
 public:
  Tape(const term::Store& store, std::span<const term::Term> roots);

  void run(const term::CellReader& read);
  /// After `run`, the bits of the root at that position.
  [[nodiscard]] std::uint64_t root(std::size_t position) const { return values_[roots_[position]]; }
  /// After `run`, the bits of `terms()[position]`.
  [[nodiscard]] std::uint64_t value(std::size_t position) const { return values_[position + 1]; }
  [[nodiscard]] const std::vector<term::Term>& terms() const { return terms_; }

 private:
  struct Step {
    term::Node node;  ///< Its operands are places in `values_`.
    term::Type operandType;
    std::uint32_t place = 0;
  };

  std::vector<term::Term> terms_;
  std::vector<Step> steps_;
  std::vector<std::uint64_t> values_;  ///< Place 0 is for absent operands.
  std::vector<std::uint32_t> roots_;
};

}  // namespace clprove::solver
