#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <vector>

#include "floats/floats.hpp"
#include "floats/shapes.hpp"
#include "solver/tactics/choice/bdd.hpp"
#include "term/evaluate.hpp"
#include "term/term_map.hpp"

namespace clprove::floats {

/// A condition in a canonical form, so that masks which cancel are seen to.
class Mask {
 public:
  constexpr Mask() = default;
  static constexpr Mask always() { return Mask(solver::Bdd::kAlways); }

  [[nodiscard]] bool isNever() const { return function_ == solver::Bdd::kNever; }
  [[nodiscard]] bool isAlways() const { return function_ == solver::Bdd::kAlways; }
  Mask operator!() const { return Mask(solver::Bdd::negate(function_)); }
  friend bool operator==(Mask, Mask) = default;

 private:
  friend class Masks;
  explicit constexpr Mask(solver::Bdd::Function function) : function_(function) {}
  solver::Bdd::Function function_ = solver::Bdd::kNever;
};

/// Boolean functions of conditions in the real view. All members may throw Bdd::Exhausted.
class Masks {
 public:
  explicit Masks(const Problem& problem);

  Mask both(Mask a, Mask b) { return Mask(bdd_.both(a.function_, b.function_)); }
  Mask either(Mask a, Mask b) { return !both(!a, !b); }
  Mask choose(Mask test, Mask a, Mask b) {
    return a == b ? a : either(both(test, a), both(!test, b));
  }
  Mask differ(Mask a, Mask b) { return choose(a, !b, b); }

  Mask of(Term condition);
  /// Takes the condition as a whole.
  Mask atom(Term condition);
  /// Gives `of` an equivalent that says more than the condition's own shape.
  void define(Term condition, Mask mask) { masks_[condition] = mask; }
  Term termOf(Mask mask);
  Term choose(Mask test, Term a, Term b) { return a == b ? a : store_.ite(termOf(test), a, b); }

  // signs.cpp. These take a real, and are right where it has a value.
  Mask isNegative(Term real) { return signOf(real).negative; }
  Mask isPositive(Term real) { return signOf(real).positive; }
  Mask isZero(Term real);
  /// Tells of a real that has a value for every input. Those equal to it by algebra get its sign.
  void noteTotal(Term real) { unsampled_.push_back(real); }
  /// Whether its sign follows from the choices in it alone.
  bool hasPlainSign(Term real) { return (possibleSigns(real) & kOpen) == 0; }

 private:
  struct Sign {
    Mask negative;
    Mask positive;
  };
  enum Possible : std::uint8_t { kNegative = 1, kZero = 2, kPositive = 4, kOpen = 8 };

  std::optional<Mask> ofComparison(const Node& node);
  std::uint8_t possibleSigns(Term root);
  std::uint8_t combineSigns(Term term);
  Sign signOf(Term root);
  Term twinOf(Term real);
  Sign signByAtoms(Term real, std::uint8_t possible);
  Sign product(Sign a, Sign b);

  const Problem& problem_;
  Store& store_;
  solver::Bdd bdd_;
  term::TermMap<std::optional<Mask>> masks_;
  absl::flat_hash_map<Term, Mask> atoms_;
  absl::flat_hash_map<std::uint32_t, Term> conditions_;  ///< By variable.
  term::TermMap<Term> terms_;                            ///< By function.
  term::TermMap<std::uint8_t> possible_;
  term::TermMap<std::optional<Sign>> signs_;
  std::vector<Term> unsampled_;
  std::multimap<double, Term> totals_;  ///< By their values on one input.
  term::Evaluator sample_;
  std::vector<Term> stack_;
  unsigned nesting_ = 0;
};

}  // namespace clprove::floats
