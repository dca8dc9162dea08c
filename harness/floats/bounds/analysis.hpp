#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <memory>

#include "floats/bounds/estimate.hpp"
#include "floats/bounds/relations.hpp"
#include "floats/floats.hpp"
#include "term/term_map.hpp"

namespace clprove::floats {

/// Forward error analysis by abstract interpretation: an Estimate for each term, which holds for
/// all inputs in their ranges and on every conforming device.
class Analysis {
 public:
  struct Options {
    /// Whether a cell with no range may be infinite or NaN.
    std::function<bool(Term)> isOpen;
    /// Narrower ranges for some cells.
    std::vector<std::pair<Term, RealRange>> box;
    /// The exact value of a constant is any that the solver may have read it as.
    bool rereadsConstants = false;
    Rounder rounder;
  };

  Analysis(const Problem& problem, Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  const Estimate& of(Term term) { return estimates_[find(root_, term)]; }
  /// The value of a condition on a device, if it has only one.
  std::optional<bool> truthOnDevice(Term condition);

 private:
  using Id = std::uint32_t;  ///< Of an estimate; 0 for none.

  /// The part of the inputs in which some facts hold. What rests on them is estimated again.
  struct Scope {
    Scope* parent = nullptr;
    std::size_t reach = 0;  ///< How far below a term that is; 0 for all the way.
    Term oldest = ~kNone;   ///< No earlier term rests on a fact.
    Term guard = kTrue;     ///< The facts about integers.
    bool isEmpty = false;
    absl::flat_hash_map<Term, Id> facts;
    absl::flat_hash_map<Term, Id> known;
  };

  Id add(const Estimate& estimate);
  Id find(Scope& scope, Term root);
  Id peek(Scope& scope, Term term);
  std::array<Term, 3> sourcesOf(const Node& node);
  Id compute(Scope& scope, Term term, const std::array<Id, 3>& ids);
  Id ofLeaf(Term term);
  Id ofInteger(Term term, const std::array<Id, 3>& ids);
  Estimate ofTest(const Node& node, Estimate a, Estimate b);
  FloatRange rangeOfInteger(const Scope& scope, Term integer, bool isSigned);
  Id ofOperation(Scope& scope, const Node& node, std::array<Id, 3> ids);
  Id ofTwoViews(Scope& scope, Term term, const std::array<Id, 3>& ids);
  Id ofImprecise(Scope& scope, const Node& node, Id formula);
  Id narrowed(Id id, const FloatRange& exact, const FloatRange& device);

  // relational.cpp
  Id related(Scope& scope, Term term, Id plain);
  /// Bounds a sum from below before it is divided by or tested.
  void findPeak(Term sum);
  Id withPeak(Term sum, Id plain, std::size_t mostSummands);

  // folds.cpp
  Id ofFold(Type type, const Fold& fold);

  // branches.cpp
  void assume(Scope& scope, Term condition, bool outcome);
  void state(Scope& scope, Term term, Id fact);
  Id ofArm(Scope& scope, const Node& choice, bool outcome);
  Id ofChoice(Scope& scope, const Node& node, const std::array<Id, 3>& ids);
  ErrorBound errorOfWrongArm(Scope& scope, const Node& node);

  const Problem& problem_;
  Store& store_;
  Options options_;
  std::deque<Estimate> estimates_;
  Id anything_;
  Id nothing_;  ///< For an operand that is not there, and an integer that no float has a part in.
  Scope root_;
  term::TermMap<Id> everywhere_;
  absl::flat_hash_map<std::array<std::uint32_t, 4>, Id> operations_;
  absl::flat_hash_map<std::pair<Id, std::array<double, 7>>, Id> narrowings_;
  absl::flat_hash_map<std::pair<Term, bool>, std::unique_ptr<Scope>> deepScopes_;
  term::TermMap<bool> hasPeakBeenSought_;
  Relations relations_;
  std::vector<Term> stack_;
  std::uint64_t steps_ = 0;
  std::uint64_t stepsInScopes_ = 0;
  bool hasAssumed_ = false;
};

}  // namespace clprove::floats
