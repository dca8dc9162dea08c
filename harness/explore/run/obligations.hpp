#pragma once

#include <map>
#include <string>
#include <vector>

#include "explore/faults.hpp"
#include "solver/solver.hpp"

namespace clprove::explore {

class Context;

/// A fault that a symbolic run could not rule out on the spot. It says only which inputs would
/// cause it; the replay of such an input says everything else.
struct Obligation {
  enum class Status : std::uint8_t {
    Open,       ///< It occurs if one of `conditions` can hold; so not at all, if there are none.
    Sat,        ///< `witness` meets `conditions[0]`.
    Undecided,  ///< The solver gave up, for `reason`.
    Reported,   ///< Another case has shown it.
  };
  Status status = Status::Open;
  std::vector<term::Term> conditions;
  bool isCertain = false;  ///< Every input causes it.
  term::Assignment witness;
  std::vector<plan::Turn> schedule;
  std::string reason;
  std::size_t nextReview = 64;  ///< Ask the solver again when there are this many conditions.
};

/// The faults that a symbolic run must rule out. A condition leaves only when it is shown Unsat.
class Obligations {
 public:
  explicit Obligations(Context& context) : context_(context) {}

  /// Notes that the fault occurs if `condition` holds on the current path.
  void add(const FaultKey& key, term::Term condition);
  /// Whether more conditions for this fault would be wasted.
  bool isSettled(const FaultKey& key);
  /// Has the solver decide all that is still open: errors before warnings, and easy ones first.
  void reviewAll();

  /// Whether each fault that is not tolerated has been ruled out.
  [[nodiscard]] bool areDischarged() const;
  /// Whether some input is known to meet a fault that is not tolerated.
  [[nodiscard]] bool hasCandidate() const { return hasCandidate_; }
  /// The same, after asking about those that are due.
  bool reviewForCandidate();
  /// The same, as far as a glance at each tells; it changes nothing.
  bool mayHaveCandidate();
  /// Whether the run has met a fault that refutes the plan whatever else happens.
  [[nodiscard]] bool isDoomed() const { return isDoomed_; }
  [[nodiscard]] const std::map<FaultKey, Obligation>& all() const { return all_; }

  /// Later assumptions may rule out a witness found now, so none is looked for before the end.
  bool awaitAssumptions = false;

 private:
  void review(const FaultKey& key, Obligation& obligation, bool isFinal = true);
  solver::Answer ask(const FaultKey& key, Obligation& obligation);

  Context& context_;
  std::map<FaultKey, Obligation> all_;
  bool isDoomed_ = false;
  bool hasCandidate_ = false;
};

}  // namespace clprove::explore
