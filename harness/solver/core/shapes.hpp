#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "solver/core/question.hpp"
#include "support/budget.hpp"

namespace clprove::solver {

/// Numbers questions so that two get the same number only if one is the other with cells renamed,
/// and so has the same answer. No hash is trusted.
class Shapes {
 public:
  explicit Shapes(const term::Store& store);
  ~Shapes();

  /// Takes time in proportion to the question's terms, and subtracts their count from `credit`.
  std::uint64_t of(const Question& question, std::int64_t& credit);
  /// Keeps one question of each shape that is not known to be Unsat, and returns those shapes.
  std::vector<std::uint64_t> keepDistinct(std::vector<Question>& questions, const Budget& budget);
  void noteUnsat(const std::vector<std::uint64_t>& shapes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
