#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <optional>
#include "solver/core/question.hpp"

namespace clprove::solver {

/// Can one of the conditions hold where `given` does?
struct Query {
  std::span<const term::Term> conditions;
  term::Term given = term::kTrue;
};

/// What a tactic may spend on one query.
struct QueryBudget {
  std::uint64_t work = 0;        ///< Of Z3.
  std::uint64_t plainCases = 0;  ///< Cases that are decided without Z3.
  std::uint64_t z3Cases = 0;     ///< Cases that each go to Z3.
  std::uint64_t terms = 0;       ///< Terms rebuilt for cases.
  /// It goes on past a condition that stays open, since another may have a witness.
  bool isThorough = false;
};

/// What a tactic makes of a query.
struct Step {
  enum class Kind : std::uint8_t { Unchanged, Unsat, Equivalent, Sat };
  Kind kind = Kind::Unchanged;
  /// For Equivalent: under `given`, one of these holds exactly where one of the query's does.
  std::vector<term::Term> conditions;
  term::Assignment witness;  ///< For Sat; evaluation has confirmed it.
  std::string reason;        ///< For Unchanged, if more work is unlikely to help.
};

using Tactic = std::function<Step(const Query&, const QueryBudget&)>;

/// A query on its way to an answer. Only a tactic's step changes it, so whoever chooses the tactics
/// can lose time but no condition.
class Goal {
 public:
  Goal(std::vector<term::Term> conditions, term::Term given)
      : conditions_(std::move(conditions)), given_(given) {}

  [[nodiscard]] Query query() const { return {conditions_, given_}; }
  [[nodiscard]] std::size_t size() const { return conditions_.size(); }
  /// Whether it has been shown Unsat.
  [[nodiscard]] bool isClosed() const { return conditions_.empty(); }

  Step apply(const Tactic& tactic, const QueryBudget& budget);
  /// For some of the conditions. If they are Unsat they keep their places until `compact`.
  Step applyToPart(const Tactic& tactic, const QueryBudget& budget, std::size_t first,
                   std::size_t count);
  void compact() { std::erase(conditions_, term::kFalse); }

 private:
  std::vector<term::Term> conditions_;
  term::Term given_;
};

/// Works on a goal that a tactic has made, and gives a witness if it comes upon one.
using Subsolver = std::function<std::optional<term::Assignment>(Goal&, const QueryBudget&)>;

}  // namespace clprove::solver
