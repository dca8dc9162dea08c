#pragma once

#include <cstdint>
#include <vector>

#include "support/budget.hpp"
#include "term/node_table.hpp"

namespace clprove::solver {

/// Reduced ordered binary decision diagrams, with a limit on work that does not depend on the
/// machine. Equal numbers are equal functions.
class Bdd {
 public:
  /// Twice the number of a node, and 1 more for its negation.
  using Function = std::uint32_t;
  static constexpr Function kNever = 0;
  static constexpr Function kAlways = 1;
  /// Thrown when the steps are spent. Every function made so far stays valid.
  struct Exhausted {};

  /// `variable ? high : low`
  struct Node {
    std::uint32_t variable;
    Function low;
    Function high;
  };

  /// The number of variables bounds the depth of recursion.
  explicit Bdd(const Budget& budget, std::uint32_t mostVariables = 4096);

  /// Sets the steps that may be taken from now on.
  void allow(std::uint64_t steps) { mostSteps_ = steps_ + steps; }
  /// Whether no number of steps would let it go on.
  [[nodiscard]] bool isFull() const;

  /// A new variable, which comes after all the others.
  Function variable();
  /// One that comes before all the others. A diagram uses either kind, not both.
  Function variableOnTop();
  /// The first decision of a function that is not constant.
  [[nodiscard]] Node top(Function f) const {
    const Node& node = nodes_[f / 2];
    return {node.variable, node.low ^ (f & 1), node.high ^ (f & 1)};
  }
  static Function negate(Function f) { return f ^ 1; }
  Function both(Function f, Function g);
  Function either(Function f, Function g) { return negate(both(negate(f), negate(g))); }
  /// Whether both can hold at once. It stops at the first case in which they do.
  bool meet(Function f, Function g);
  /// Counts work that the caller does.
  void spend(std::uint64_t steps);

 private:
  struct Conjunction {
    Function f = kNever;
    Function g = kNever;
    Function result = kNever;
  };

  Function choice(std::uint32_t variable, Function low, Function high);
  [[nodiscard]] Function branch(Function f, std::uint32_t variable, bool value) const;
  Conjunction& remembered(Function f, Function g);

  const Budget& budget_;
  std::uint32_t mostVariables_;  ///< Also the place of the constants.
  std::uint64_t mostSteps_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t nextCheck_ = 0;
  std::uint32_t variables_ = 0;
  std::vector<Node> nodes_;  ///< No `low` among them is negated.
  term::IndexTable unique_;
  std::vector<Conjunction> recent_;
};

}  // namespace clprove::solver
