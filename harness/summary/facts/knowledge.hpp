#pragma once

#include <memory>
#include <set>

#include "arith/prover.hpp"
#include "summary/facts/translator.hpp"

namespace clprove::summary {

using arith::Context;

/// A bound on each value that a region holds, if it is read in units of one type.
struct ContentBound {
  std::uint32_t region = 0;
  Type type;
  int sign = 1;    ///< `sign * (value - end) >= 0`
  Polynomial end;  ///< A lower one is a constant.
};

/// The numbers that an atomic addition reserves of a counter which never wraps.
struct Ticket {
  const Access* access = nullptr;
  Polynomial address;
  Polynomial first;  ///< What it returns.
  Polynomial amount;
  Formula bounds = kAlways;  ///< On those, in any instance.
};

/// What holds on each path of a trace, given the invariants. Those are proved by findInvariants.
class Knowledge {
 public:
  Knowledge(Setting& launch, const Trace& traced, Vocabulary& vocabulary);

  /// After any change to the invariants.
  void forget();
  arith::Prover& prover() { return *prover_; }

  Context contextOf(PathId path);
  /// The condition of a path's last node, simplified by those before it.
  Formula conditionAt(PathId path);
  Polynomial offsetOf(const Access& access);
  /// What a work-item with valid ids meets that does not come from `ancestor` to `path`, in the
  /// iterations that their variables name, or for which `atEnd` holds there.
  Formula misses(PathId ancestor, PathId path, Formula atEnd = kNever);
  /// Puts the values for the next iteration in the place of those for this one.
  arith::Substitution advance(LoopId loop);

  [[nodiscard]] bool restsOn(const Polynomial& a, Atom atom) {
    return std::ranges::binary_search(algebra.atomsOf(a), atom);
  }
  [[nodiscard]] bool restsOn(Formula formula, Atom atom) {
    return std::ranges::binary_search(algebra.atomsOf(formula), atom);
  }
  /// Whether it is one value for the whole launch, made of scalars.
  bool isOfScalars(const Polynomial& a);
  /// The variables of the loop that have been asked for; those with no closed form unless
  /// `hasStep`.
  std::vector<const Carried*> carriedBy(LoopId loop, bool hasStep) const;
  /// In the view that its variable has.
  Polynomial valueOf(const Carried& carried, Term value);

  Setting& setting;
  const Trace& trace;
  arith::Algebra& algebra;
  Translator read;
  std::vector<std::vector<Formula>> invariants =
      std::vector<std::vector<Formula>>(trace.loops.size());  ///< By loop.
  std::vector<ContentBound> contents;
  std::vector<Ticket> tickets;  ///< From findTickets.
  std::set<Term> tracked;       ///< The carried variables with no closed form that get invariants.

  // After `forget`.
  Context ofLaunch = arith::kEverywhere;  ///< The premises on the scalars.
  Formula validity = kAlways;             ///< Of the ids.

  /// What is known of an atom besides its definition.
  Formula factOf(Atom atom);

 private:
  Formula exitOf(LoopId id);
  Formula boundsOn(Atom loaded, std::uint32_t region, Type type);

  std::unique_ptr<arith::Prover> prover_;
  absl::flat_hash_map<PathId, std::pair<Context, Formula>> paths_;
};

}  // namespace clprove::summary
