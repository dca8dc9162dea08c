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

  explicit Bdd(const Budget& budget);

  /// Sets the steps that may be taken from now on.
  void allow(std::uint64_t steps) { mostSteps_ = steps_ + steps; }
  /// Whether no number of steps would let it go on.
  [[nodiscard]] bool isFull() const;

  /// A new variable, which comes after all the others.
  Function variable();
  static Function negate(Function f) { return f ^ 1; }
  Function both(Function f, Function g);
  Function either(Function f, Function g) { return negate(both(negate(f), negate(g))); }
  /// Whether both can hold at once. It stops at the first case in which they do.
  bool meet(Function f, Function g);
  /// Counts work that the caller does.
  void spend(std::uint64_t steps);

 private:
  struct Node {
    std::uint32_t variable;
    Function low;  ///< Never negated.
    Function high;
  };
  struct Conjunction {
    Function f = kNever;
    Function g = kNever;
    Function result = kNever;
  };

  Function choice(std::uint32_t variable, Function low, Function high);
  [[nodiscard]] Function branch(Function f, std::uint32_t variable, bool value) const;
  Conjunction& remembered(Function f, Function g);

  const Budget& budget_;
  std::uint64_t mostSteps_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t nextCheck_ = 0;
  std::uint32_t variables_ = 0;
  std::vector<Node> nodes_;
  term::IndexTable unique_;
  std::vector<Conjunction> recent_;
};

}  // namespace clprove::solver
