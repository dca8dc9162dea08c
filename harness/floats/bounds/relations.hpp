#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <functional>
#include <optional>
#include <vector>

#include "floats/shapes.hpp"

namespace clprove::floats {

/// The relations between terms that kernels rely on, and that intervals lose. Each holds over the
/// reals, and on a device but for flushed denormals.
class Relations {
 public:
  using Test = std::function<bool(Term)>;

  /// `isOrdered` says that a term is never NaN, and `isNatural` that it is never negative.
  Relations(Store& store, Test isOrdered, Test isNatural)
      : store_(store), isOrdered_(std::move(isOrdered)), isNatural_(std::move(isNatural)) {}

  /// Whether `whole` is a minimum or a maximum with `part` among its operands, at any depth; or a
  /// sum, for FAdd, with nothing negative beside `part`. `holds` says that a condition is known to.
  bool includes(Op op, Term whole, Term part, const Test& holds);

  /// For `x / sqrt(s)` or `x * rsqrt(s)`: a constant k such that s is at least k * x * x, and s.
  struct Norm {
    Term part;
    Term radicand;
    double weight;
  };
  std::optional<Norm> asNormalized(const Node& node);

  /// A summand that is a function of `difference`, which is a member of a maximum less that
  /// maximum.
  struct Candidate {
    Term summand;
    Term difference;
  };
  /// Summands of a sum with nothing negative in it. One of their differences is 0.
  struct Peak {
    std::vector<Candidate> candidates;
    /// The maximum has been replaced where it is -infinity, so there all the differences are that
    /// instead. The sum has no other summands.
    bool mayBeEmpty = false;
  };
  /// `isLeast` says that a constant is at most a term. Gives up past so many summands.
  std::optional<Peak> peakOf(Term sum, std::size_t mostSummands,
                             const std::function<bool(Term, Term)>& isLeast);

  /// For `m == -infinity ? c : m`, that m; else the term itself.
  [[nodiscard]] Term withoutRepair(Term term) const;

 private:
  /// The operands, each with the condition under which it counts.
  using Members = absl::flat_hash_map<Term, Term>;

  std::vector<std::pair<Term, Term>> partsOf(Op op, Term term);
  bool collect(Op op, Term whole, std::size_t limit, Members& members);
  double weightIn(Term whole, Term part, unsigned depth);
  Term differenceIn(Term summand, unsigned depth);

  Store& store_;
  Test isOrdered_;
  Test isNatural_;
  absl::flat_hash_map<std::pair<Op, Term>, Members> members_;
  std::int64_t credit_ = 1 << 23;  ///< Of members that may be listed.
};

}  // namespace clprove::floats
