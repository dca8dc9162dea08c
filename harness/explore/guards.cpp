#include "explore/guards.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// Looking further back than this costs more than the terms that it would save.
constexpr unsigned kLongestLookBack = 256;

/// Decides small Boolean formulas by a 64-row truth table.
class TruthTable {
 public:
  explicit TruthTable(const term::Store& terms) : terms_(terms) {}

  bool isTautology(Term formula) { return rows(formula) == ~std::uint64_t{0} && fits_; }

 private:
  static constexpr std::array<std::uint64_t, 6> kColumns{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC,
                                                         0xF0F0F0F0F0F0F0F0, 0xFF00FF00FF00FF00,
                                                         0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  static constexpr unsigned kMostVisits = 96;

  std::uint64_t rows(Term formula) {
    fits_ = fits_ && ++visits_ <= kMostVisits;
    if (!fits_) return 0;
    const term::Node& node = terms_.node(formula);
    switch (node.op) {
      case Op::Const: return formula == kTrue ? ~std::uint64_t{0} : 0;
      case Op::Not: return ~rows(node.a);
      case Op::And: return rows(node.a) & rows(node.b);
      case Op::Or: return rows(node.a) | rows(node.b);
      default: break;
    }
    const std::size_t column = std::find(atoms_.begin(), atoms_.end(), formula) - atoms_.begin();
    if (column == atoms_.size()) atoms_.push_back(formula);
    fits_ = column < kColumns.size();
    return fits_ ? kColumns[column] : 0;
  }

  const term::Store& terms_;
  std::vector<Term> atoms_;
  unsigned visits_ = 0;
  bool fits_ = true;
};

bool isNegationOf(const term::Store& terms, Term a, Term b) {
  return terms.node(a).op == Op::Not && terms.node(a).a == b;
}

/// Moves the last conjunct of `guard` to `taken`.
void peel(const term::Store& terms, Term& guard, std::vector<Term>& taken) {
  taken.push_back(lastConjunct(terms, guard));
  guard = earlierConjuncts(terms, guard);
}

Term conjoinReversed(term::Store& terms, const std::vector<Term>& conjuncts) {
  Term result = kTrue;
  for (auto it = conjuncts.rbegin(); it != conjuncts.rend(); ++it) result = terms.both(result, *it);
  return result;
}

}  // namespace

std::optional<bool> knownUnder(const term::Store& terms, Term guard, Term condition) {
  if (condition == kTrue || condition == kFalse) return condition == kTrue;
  const bool positive = terms.node(condition).op != Op::Not;
  const Term atom = positive ? condition : terms.node(condition).a;
  // A term older than the atom cannot contain it.
  for (unsigned step = 0; guard >= atom && step < kLongestLookBack; ++step) {
    const term::Node& node = terms.node(guard);
    const Term last = node.op == Op::And ? node.b : guard;
    if (guard == atom || last == atom) return positive;
    if (isNegationOf(terms, last, atom)) return !positive;
    if (node.op != Op::And) break;
    guard = node.a;
  }
  return std::nullopt;
}

Term simplifyUnder(const term::Store& terms, Term guard, Term term) {
  while (guard != kTrue && terms.node(term).op == Op::Ite) {
    const term::Node& choice = terms.node(term);
    const std::optional<bool> taken = knownUnder(terms, guard, choice.a);
    if (!taken) break;
    term = *taken ? choice.b : choice.c;
  }
  return term;
}

JoinedGuards joinGuards(term::Store& terms, Term first, Term second) {
  if (isNegationOf(terms, first, second) || isNegationOf(terms, second, first)) {
    return {kTrue, first};
  }
  std::vector<Term> onlyFirst;
  std::vector<Term> onlySecond;
  while (first != second) {
    if (first > second) {
      peel(terms, first, onlyFirst);
    } else {
      peel(terms, second, onlySecond);
    }
  }
  const Term selector = conjoinReversed(terms, onlyFirst);
  const Term rest = terms.either(selector, conjoinReversed(terms, onlySecond));
  const bool covers = rest == kTrue || TruthTable(terms).isTautology(rest);
  return {covers ? first : terms.both(first, rest), selector};
}

}  // namespace clprove::explore
