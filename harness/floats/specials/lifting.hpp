#pragma once

#include <map>
#include <tuple>

#include "floats/bounds/analysis.hpp"
#include "floats/specials/footprint.hpp"
#include "term/finiteness.hpp"

namespace clprove::floats {

/// A term over the reals with IEEE's infinities and NaN, as a real and the conditions under which
/// it is none. NaN counts as both infinities, so that the conditions of a sum are those of its
/// parts.
struct Lifted {
  Term value = kNone;  ///< Means nothing where the term is special.
  Mask plus;
  Mask minus;
  Mask pole;  ///< Where it is special because of a division by zero.
  /// For a minimum or a maximum that is never NaN: itself, with infinities as ordered constants.
  Term ordered = kNone;
  bool hasUnknowns = false;  ///< It is more general than the term, for what rounding may do.

  [[nodiscard]] bool isNumber() const { return plus.isNever() && minus.isNever(); }
};

/// Restates terms for the solver's real view, so that no result depends on an operation outside its
/// domain. The sign of a zero counts where bits or a division show it, and an integer that rounding
/// may change becomes an unknown. All members may throw Bdd::Exhausted.
class Lifting {
 public:
  enum class Cells : std::uint8_t { AsRuled, FiniteUnlessTested };

  Lifting(const Problem& problem, const Footprint& footprint, Analysis& analysis, Cells cells);

  Lifted operator()(Term root);
  /// The condition with each of its own tests for specials read as on a device.
  Lifted claim(Term condition);

  Mask isSpecial(const Lifted& x) { return masks.either(x.plus, x.minus); }
  Mask isNan(const Lifted& x) { return masks.both(x.plus, x.minus); }
  /// The inputs that an assignment to the lifted terms stands for.
  [[nodiscard]] term::Assignment lower(term::Assignment witness) const;

  Masks masks;

 private:
  /// Which unknown about one term.
  enum class About : std::uint8_t { Value, Plus, Minus, Sign, Zero, Payload };

  struct Stretch {
    Term first;
    Term last;
    Term where;
  };

  [[nodiscard]] bool isPlain(Term term) const;
  [[nodiscard]] Lifted known(Term term) const {
    return isPlain(term) ? Lifted{term} : lifted_.get(term);
  }
  Term step(Term term);
  Lifted lift(Term term, const Node& node, const std::array<Lifted, 3>& x);
  Term unknown(Term subject, About about, Type type, std::optional<term::Symbol::Range> range = {});
  Mask unknownMask(Term subject, About about);
  Lifted unlessUndefined(const Node& twoViews, const Lifted& result);
  Lifted arbitrary(Term subject, Term value);
  Term remake(Term term, const std::array<Lifted, 3>& x);
  void listStretches();
  Mask isComputed(Term term, Term value);
  Lifted cell(Term term, Term value);
  Lifted choice(const Node& node, Term condition, const Lifted& yes, const Lifted& no);

  // arithmetic.cpp
  Mask isInfinite(const Lifted& x) { return masks.differ(x.plus, x.minus); }
  Mask isZero(const Lifted& x) { return masks.both(!isSpecial(x), masks.isZero(x.value)); }
  /// Where it is special it is NaN or else an infinity, whose sign is asked for only if need be.
  Lifted special(Term value, Mask any, Mask nan, const std::function<Mask()>& isNegative);
  Lifted product(const Lifted& a, const Lifted& b, Term value);
  Lifted quotient(const Lifted& a, const Lifted& b, Term value);
  Lifted extremum(Op op, const Lifted& a, const Lifted& b);
  Lifted fromOrdered(Term ordered, Lifted flags);
  Term orderedOf(const Lifted& x, bool isNanLeast = true);
  Term compare(Term term, const Lifted& a, const Lifted& b);

  // calls.cpp
  Lifted call(Term term, const std::array<Lifted, 3>& x);
  Mask isSingular(const Node& node, const Lifted& a, const Lifted& b);

  // bits.cpp
  Mask signBit(const Lifted& x);
  Mask signBitOfReal(Term real);
  Term signOfZero(Term root);
  Term bitsOf(Term term, const Lifted& x);
  Lifted fromBits(Term value, Term bits);
  Term comparedBits(Term integer);
  bool isRounded(Term real);
  Lifted anyInteger(Term term);
  Lifted toInteger(Term term, const Lifted& x);

  const Problem& problem_;
  Store& store_;
  const Footprint& footprint_;
  Analysis& analysis_;
  Cells cells_ = Cells::FiniteUnlessTested;
  term::Finiteness finiteness_;
  term::TermMap<Lifted> lifted_;
  Footprint::Computed computed_;
  /// By symbol: stretches of indices, each with where the reference computes with those cells.
  std::map<term::SymbolId, std::vector<Stretch>> stretches_;
  term::TermMap<Term> zeroSigns_;
  term::TermMap<bool> isNoted_;
  std::map<std::tuple<About, std::uint8_t, std::uint64_t, std::uint64_t>, term::SymbolId> unknowns_;
  /// For a symbol with open cells, one whose cells have 1 for plus and 2 for minus.
  std::map<term::SymbolId, term::SymbolId> kinds_;
  std::vector<Term> stack_;
};

}  // namespace clprove::floats
