#pragma once

#include <cstdint>
#include <memory>

#include "solver/question.hpp"

namespace clprove::solver {

/// Numbers questions so that two get the same number only if one is the other with cells renamed,
/// and so has the same answer. No hash is trusted.
class Shapes {
 public:
  explicit Shapes(const term::Store& store);
  ~Shapes();

  /// Takes time in proportion to the question's terms, and subtracts their count from `credit`.
  std::uint64_t of(const Question& question, std::int64_t& credit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
