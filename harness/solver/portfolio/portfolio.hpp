#pragma once

#include <optional>
#include <span>
#include <string>

#include "solver/tactics/table.hpp"
#include "solver/witness/samples.hpp"

namespace clprove::solver {

/// Chooses the tactics for the goals of one view, in rounds that give each more work than the last.
class Portfolio {
 public:
  Portfolio(Workspace& workspace, term::View view, bool isAudit);

  /// Works until all goals are closed, one has a witness, or the work is spent. A witness covers
  /// only its goal's cells. Samples start from `anchor`, which should meet the assumptions.
  std::optional<term::Assignment> solve(std::span<Goal> goals, Effort effort,
                                        const term::Assignment& anchor);
  /// Why goals stayed open in the last call.
  [[nodiscard]] std::string reason() const;

  Tactics tactics;

 private:
  // Each says whether it has found a witness, which is then in `witness_`.
  bool note(Step step);
  bool apply(Goal& goal, TacticId id, const QueryBudget& budget = {});
  bool sample(std::span<const Goal> goals, Sampling sampling, std::uint64_t steps = 0);
  bool search(Goal& goal, const QueryBudget& round, bool isOutermost);
  bool askInBatches(Goal& goal, QueryBudget budget, bool triesGuardedValues);
  bool solveRounds(std::span<Goal> goals, bool isQuick, const term::Assignment& anchor);
  bool solveCase(Goal& goal, const QueryBudget& share);

  void rewrite(Goal& goal);
  Step::Kind ask(Goal& goal, const QueryBudget& budget, std::size_t first, std::size_t count);
  std::optional<term::Assignment> witnessIf(bool isFound);

  Workspace& workspace_;
  term::View view_;
  bool isAudit_;
  std::uint64_t workLostOnOrderings_ = 0;  ///< Since they last proved something.
  term::Assignment witness_;
  std::string reason_;
};

}  // namespace clprove::solver
