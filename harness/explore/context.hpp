#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "explore/faults.hpp"
#include "explore/memory/relevance.hpp"
#include "explore/session.hpp"
#include "explore/value.hpp"
#include "plan/witness.hpp"
#include "term/evaluate.hpp"

namespace clprove::explore {

class Laws;

/// A coarser and quicker way to run. If one was taken and nothing came of it, the run is repeated
/// without any.
struct Shortcut {
  bool isAllowed = false;
  bool wasTaken = false;
};

/// The logical state of one run: what is assumed, what must not occur and what must hold at the
/// end.
///
/// A run is symbolic, or it is the replay of a witness. A replay has concrete inputs, but it still
/// meets terms: uninitialised values, and floats that keep their exact meaning. Where it must
/// decide on one, it takes the nominal value.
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

  /// A number for naming a new unknown. In a search it depends only on who asks and how often,
  /// so that schedules which differ only in order reach equal states.
  std::uint64_t freshIndex(std::uint32_t launch, std::uint64_t asker, std::uint32_t& serial);
  std::uint64_t uniqueIndex() { return nextIndex_++; }
  term::Term arbitrary(term::Type type, std::uint64_t index);

  /// The value of a condition under `guard`, if it is known without the solver.
  std::optional<bool> decide(term::Term guard, term::Term condition);
  /// False only if the condition cannot hold.
  bool mayHold(term::Term condition, solver::Effort effort = solver::Effort::Quick);

  /// A restriction of the inputs that the author asked for.
  void assume(term::Term condition);
  /// A fact about unknowns that the run itself introduced.
  void addAxiom(term::Term condition);
  /// What is known of the results of atomics whose order is left open.
  Laws& laws() { return *laws_; }
  /// The solver, with all that is assumed so far.
  solver::Solver& solver();

  /// Whether any input meets the author's assumptions.
  solver::Answer checkAssumptions(term::View view);

  /// Notes that a fault occurs if `condition` holds. Only a replay calls `describe`.
  template <typename Describe>
  void fault(const FaultKey& key, term::Term condition, const Describe& describe) {
    if (condition == term::kFalse) return;
    if (!isReplay()) {
      oblige(key, condition);
    } else if (shows(key, condition)) {
      recordFault(key, describe());
    }
  }
  /// Whether more conditions for this fault would be wasted.
  bool isSettled(const FaultKey& key);
  /// Has the solver decide what is still open.
  void review(const FaultKey& key, Obligation& obligation);
  /// Whether the run has met a fault that refutes the plan whatever else happens.
  [[nodiscard]] bool isDoomed() const { return doomed_; }
  /// Whether the author's waiver, or its being a mere warning, makes a fault harmless.
  [[nodiscard]] bool tolerates(const FaultKey& key) const;
  [[nodiscard]] bool waives(const FaultKey& key) const;

  Session& session;
  term::Store& terms;
  const plan::Witness* const witness;
  Observer* const observer;
  std::vector<const Code*> code;  ///< By launch.

  /// The case that a search is in, and how it got there. Faults are decided at once in a search.
  term::Term path = term::kTrue;
  std::vector<plan::Turn> schedule;
  bool isSearching = false;
  /// Later assumptions may rule out a witness found now, so none is looked for before the end.
  bool assumesLater = false;
  /// A replay has gone on with a made-up value, after which faults on unknowns prove nothing.
  bool hasGuessed = false;
  /// A fault that the laws of atomics allow is taken as a candidate, whatever the axioms say. The
  /// run is then no proof, since the other faults are not looked into.
  Shortcut skipAxioms;
  /// Once reads at symbolic addresses have been spelled out over very many cells, further ones may
  /// give any value in the range of those cells. Safety seldom needs more, as in a cipher's tables.
  Shortcut havocTableReads;
  std::uint64_t cellsSpelledOut = 0;
  Relevance relevance;
  bool assumptionFailed = false;  ///< In a replay.

  std::vector<term::Term> assumptions;
  Obligations obligations;
  std::vector<ReplayedFault> faults;
  std::vector<plan::Finding> gaps;  ///< Why this run cannot be a proof.
  std::vector<std::string> notes;   ///< Assumptions that the run took, as text.
  void note(const std::string& assumption);

 private:
  void oblige(const FaultKey& key, term::Term condition);
  bool shows(const FaultKey& key, term::Term condition);
  void recordFault(const FaultKey& key, ReplayedFault fault);
  solver::Answer candidateWithoutAxioms(term::Term condition);

  std::unique_ptr<Laws> laws_;
  std::vector<term::Term> axioms_;
  bool solverIsStale_ = true;
  bool doomed_ = false;
  bool hasCandidate_ = false;
  std::unique_ptr<term::Evaluator> evaluator_;
  std::uint64_t nextIndex_ = 0;
  absl::flat_hash_map<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>, std::uint64_t>
      indices_;
  absl::flat_hash_map<std::uint8_t, term::SymbolId> arbitrarySymbols_;
};

}  // namespace clprove::explore
