#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "explore/faults.hpp"
#include "explore/memory/relevance.hpp"
#include "explore/run/approximations.hpp"
#include "explore/run/names.hpp"
#include "explore/run/obligations.hpp"
#include "explore/run/premises.hpp"
#include "explore/run/trail.hpp"
#include "explore/run/unknowns.hpp"
#include "explore/session.hpp"
#include "explore/value.hpp"
#include "plan/witness.hpp"
#include "term/evaluate.hpp"
#include "term/term_map.hpp"

namespace clprove::explore {

class Laws;

/// What a replay has come upon.
struct ReplayState {
  std::vector<ReplayedFault> faults;
  bool hasError = false;
  bool assumptionFailed = false;
  /// It has gone on with a made-up value, after which faults on unknowns prove nothing.
  bool hasGuessed = false;
  /// A sentence for each step so far that sequential consistency would not allow.
  std::vector<std::string> weakSteps;
  std::string staleness;  ///< Of the atomic that is under way, for the observer.

  struct Maker {
    std::uint32_t launch = 0;
    std::uint32_t pc = 0;
    std::uint64_t workItem = 0;
  };
  /// For each float that a kernel has computed, the first instruction that did.
  term::TermMap<std::optional<Maker>> makers;
};

/// One run, which is symbolic or the replay of a witness. The executor is the same for both, and
/// this is where they part.
///
/// A replay has concrete inputs, but it still meets terms: uninitialised values, and floats that
/// keep their exact meaning. Where it must decide on one, it takes the nominal value.
class Context {
 public:
  Context(Session& shared, const plan::Witness* replayed, Observer* watcher);
  ~Context();

  [[nodiscard]] bool isReplay() const { return witness != nullptr; }

  Value value(term::Term term) const { return valueOf(terms, term); }
  term::Term term(Value value, term::Type type) const { return termOf(terms, value, type); }
  term::Term number(std::uint64_t bits) const { return terms.constant(term::kI64, bits); }
  /// In a replay, the concrete value; otherwise `value` itself.
  Value nominal(Value value);
  /// A value that a device may choose, and that a witness gives by name. Nothing in a replay whose
  /// witness does not.
  std::optional<term::Term> choice(const std::string& name, term::Type type, std::uint64_t index);

  /// The value of a condition under `guard`, if it is known without the solver.
  std::optional<bool> decide(term::Term guard, term::Term condition);
  /// False only if the condition cannot hold.
  bool mayHold(term::Term condition, solver::Effort effort = solver::Effort::Quick);
  solver::Solver& solver() { return premises.solver(); }

  /// A restriction of the inputs that the author asked for.
  void assume(term::Term condition);
  /// A fact about unknowns that the run itself introduced.
  void addAxiom(term::Term condition);
  /// What is known of the results of atomics whose order is left open.
  Laws& laws() { return *laws_; }
  /// Notes an assumption that the verdict must list.
  void note(const std::string& assumption);

  /// Notes that a fault occurs if `condition` holds. Only a replay calls `describe`.
  template <typename Describe>
  void fault(const FaultKey& key, term::Term condition, const Describe& describe) {
    if (condition == term::kFalse || ignoresFaults) return;
    if (!isReplay()) {
      obligations.add(key, condition);
    } else if (shows(key, condition)) {
      recordFault(key, describe());
    }
  }
  /// Whether more conditions for this fault would be wasted.
  bool isSettled(const FaultKey& key);
  /// Whether the run has met a fault that refutes the plan whatever else happens.
  [[nodiscard]] bool isDoomed() const { return replay.hasError || obligations.isDoomed(); }
  /// Called as work goes by. Throws GaveUp to take Approximation::StopAtCandidate.
  void checkpoint();

  /// Whether the author's waiver, or its being a mere warning, makes a fault harmless.
  [[nodiscard]] bool tolerates(const FaultKey& key) const {
    return isMereWarning(key.kind) || waives(key);
  }
  [[nodiscard]] bool waives(const FaultKey& key) const;
  [[nodiscard]] bool isMereWarning(plan::Kind kind) const;

  Session& session;
  term::Store& terms;
  const plan::Witness* const witness;
  Observer* const observer;
  std::vector<const Code*> code;  ///< By launch.
  bool ignoresFaults = false;     ///< For a run that only repeats one that was proved.

  /// The case that a search is in, and how it got there. Faults are decided at once in a search.
  term::Term path = term::kTrue;
  Trail trail;
  std::vector<plan::UnscheduledObject> unscheduled;
  bool isSearching = false;  ///< Also in the launches that follow each outcome of a search.
  Names names{session};

  Unknowns unknowns{session};
  Premises premises{session.solver};
  Obligations obligations{*this};
  Approximations approximations;
  Relevance relevance;
  ReplayState replay;

  std::vector<plan::Finding> gaps;  ///< Where it did not follow every execution to its end.
  std::vector<std::string> notes;

 private:
  bool shows(const FaultKey& key, term::Term condition);
  void recordFault(const FaultKey& key, ReplayedFault fault);

  std::unique_ptr<Laws> laws_;
  std::unique_ptr<term::Evaluator> evaluator_;
  std::uint64_t workAtStart_ = session.budget.workSpent();
  std::uint64_t workToCheckpoint_;
};

}  // namespace clprove::explore
