#include "solver/tactics/order/argmin.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "solver/core/logic.hpp"
#include "term/finiteness.hpp"
#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kBool;
using term::kNone;
using term::Op;
using term::Term;

constexpr std::size_t kMostTests = 24;
constexpr std::size_t kMostEntrants = 1 << 20;

enum class Relation { Less, Equal, Greater };

/// What is supposed of two terms, in the order that `less` gives.
struct Supposition {
  Op less = Op::Slt;
  Term a = kNone;
  Term b = kNone;
  Relation relation = Relation::Equal;
};

/// A choice that goes by the order of the keys `a` and `b` wherever they differ.
struct Match {
  Op less = Op::Slt;
  Term a = kNone;
  Term b = kNone;
  Term ifLess = kNone;
  Term ifGreater = kNone;
  bool tieTakesLower = true;
};

Op extremumFor(Op less, bool isMax) {
  if (less == Op::FLt) return isMax ? Op::FMax : Op::FMin;
  if (less == Op::Slt) return isMax ? Op::SMax : Op::SMin;
  return isMax ? Op::UMax : Op::UMin;
}

std::optional<bool> outcomeOf(const term::Node& test, const Supposition& given) {
  if (!isComparison(test.op) || std::minmax(test.a, test.b) != std::minmax(given.a, given.b))
    return std::nullopt;
  if (test.op == Op::Eq || test.op == Op::FEq) return given.relation == Relation::Equal;
  if ((test.op == Op::FLe ? Op::FLt : test.op) != given.less) return std::nullopt;
  if (given.relation == Relation::Equal) return test.op == Op::FLe;
  return (given.relation == Relation::Less) == (test.a == given.a);
}

bool isConnective(const term::Node& node) {
  return node.op == Op::And || node.op == Op::Or || node.op == Op::Not || node.op == Op::Ite;
}

/// The tests that a short condition connects, each after its own operands; none for a long one.
std::vector<Term> partsOf(const term::Store& store, Term condition) {
  std::vector<Term> parts{condition};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts.size() > kMostTests) return {};
    if (!isConnective(store.node(parts[i]))) continue;
    for (const Term operand : term::operands(store.node(parts[i])))
      if (operand != kNone && std::ranges::find(parts, operand) == parts.end())
        parts.push_back(operand);
  }
  std::ranges::sort(parts);
  return parts;
}

/// The value of the last of the parts, if the suppositions decide it.
std::optional<bool> evaluate(const term::Store& store, const std::vector<Term>& parts,
                             const Supposition& keys, const Supposition& positions = {}) {
  std::map<Term, std::optional<bool>> values;
  for (const Term part : parts) {
    const term::Node& node = store.node(part);
    std::optional<bool> value = outcomeOf(node, keys);
    if (!value) value = outcomeOf(node, positions);
    if (isConnective(node)) {
      const std::optional<bool> a = values[node.a];
      const std::optional<bool> b = values[node.b];
      const bool decisive = node.op == Op::Or;
      if (node.op == Op::Not || node.op == Op::Ite) {
        if (a) value = node.op == Op::Not ? !*a : values[*a ? node.b : node.c];
      } else if (a == decisive || b == decisive) {
        value = decisive;
      } else if (a && b) {
        value = !decisive;
      }
    }
    values[part] = value;
  }
  return values[parts.back()];
}

class Tournaments {
 public:
  Tournaments(term::Store& store, term::Intervals& intervals, term::View view)
      : store_(store), intervals_(intervals), view_(view), finiteness_(store) {}

  /// Operands first. Writes the better of two keys as an extremum, and notes the matches.
  void visit(Term term) {
    std::array<Term, 3> operands = term::operands(store_.node(term));
    for (Term& operand : operands) operand = plain_.get(operand);
    const Term image = withoutInfinity(withOperands(store_, term, operands));
    plain_[term] = image;
    const auto choice = asJoinedChoice(image);
    if (!choice) return;
    const std::vector<Term> parts = partsOf(store_, (*choice)[0]);
    for (const Term part : parts) {
      std::optional<Match> match = asMatch(store_.node(part), parts, *choice);
      if (!match) continue;
      if (std::minmax(match->a, match->b) == std::minmax(match->ifLess, match->ifGreater)) {
        plain_[term] =
            store_.binary(extremumFor(match->less, match->ifLess == match->b), match->a, match->b);
        hasHelped_ |= isConnective(store_.node((*choice)[0]));
        return;
      }
      if (breaksTies(*match, parts, *choice)) matches_.emplace(image, *match);
    }
  }

  /// The term with its tournaments replayed; itself if that would not help the normal forms.
  Term reordered(Term root) {
    if (matches_.empty() && !hasHelped_) return root;
    term::demand(stack_, plain_.get(root), [&](Term term) {
      if (reordered_.get(term) != kNone) return kNone;
      if (const Term winner = replay(term); winner != kNone) {
        reordered_[term] = winner;
        hasHelped_ = true;
        return kNone;
      }
      std::array<Term, 3> operands = term::operands(store_.node(term));
      for (Term& operand : operands) {
        if (operand != kNone && reordered_.get(operand) == kNone) return operand;
        operand = reordered_.get(operand);
      }
      reordered_[term] = withOperands(store_, term, operands);
      return kNone;
    });
    return hasHelped_ ? reordered_.get(plain_.get(root)) : root;
  }

 private:
  /// Also of an integer minimum or maximum, which is how a tie between positions is often broken.
  std::optional<std::array<Term, 3>> asStep(Term term) {
    const term::Node& node = store_.node(term);
    if (!isExtremum(node.op) || node.type.isFloat()) return asChoice(store_, term);
    const Term isLess = store_.compare(isSignedOrder(node.op) ? Op::Slt : Op::Ult, node.a, node.b);
    const bool isMin = node.op == Op::SMin || node.op == Op::UMin;
    return std::array{isLess, isMin ? node.a : node.b, isMin ? node.b : node.a};
  }

  /// When the term is `yes`, if it is a choice between that and `no` at most `depth` deep.
  Term takes(Term term, Term yes, Term no, unsigned depth) {
    if (term == yes || term == no) return term == yes ? term::kTrue : term::kFalse;
    const auto step = depth == 0 ? std::nullopt : asStep(term);
    if (!step) return kNone;
    const Term first = takes((*step)[1], yes, no, depth - 1);
    const Term second = first == kNone ? kNone : takes((*step)[2], yes, no, depth - 1);
    return second == kNone ? kNone : store_.ite((*step)[0], first, second);
  }

  /// Nested choices between the same two values, as of an `else if`, are one choice.
  std::optional<std::array<Term, 3>> asJoinedChoice(Term term) {
    constexpr unsigned kDepth = 3;
    const auto outer = asChoice(store_, term);
    if (!outer || store_.type(term) == kBool) return std::nullopt;
    for (const Term arm : {(*outer)[1], (*outer)[2]}) {
      auto inner = asStep(arm);
      for (unsigned depth = 1; inner && depth < kDepth; ++depth) {
        const auto [test, yes, no] = *inner;
        if (const Term joined = takes(term, yes, no, kDepth); joined != kNone)
          return std::array{joined, yes, no};
        inner = asStep(yes);
      }
    }
    return outer;
  }

  bool isOrdered(Term key) {
    return !store_.type(key).isFloat() || (view_ == term::View::Real && finiteness_.isOrdered(key));
  }

  /// Decides a test or an extremum of a finite key and an infinity, with which searches start.
  Term withoutInfinity(Term term) {
    const term::Node& node = store_.node(term);
    if (view_ != term::View::Real || !(isComparison(node.op) || isExtremum(node.op)) ||
        !store_.type(node.a).isFloat())
      return term;
    for (const auto& [bound, key] : {std::pair{node.a, node.b}, {node.b, node.a}}) {
      const term::Type type = store_.type(bound);
      if (!store_.isConstant(bound) ||
          term::magnitudeBits(type, store_.immediate(bound)) != term::infinityBits(type) ||
          !finiteness_.isFinite(key))
        continue;
      const bool isBelow = (store_.immediate(bound) & term::signBit(type)) != 0;
      if (isExtremum(node.op)) return isBelow == (node.op == Op::FMax) ? key : bound;
      const Supposition order{Op::FLt, bound, key, isBelow ? Relation::Less : Relation::Greater};
      return outcomeOf(node, order) == true ? term::kTrue : term::kFalse;
    }
    return term;
  }

  std::optional<Match> asMatch(const term::Node& test, const std::vector<Term>& parts,
                               const std::array<Term, 3>& choice) {
    if (!isComparison(test.op) || test.op == Op::Eq || test.op == Op::FEq || test.a == test.b)
      return std::nullopt;
    const Op less = test.op == Op::FLe ? Op::FLt : test.op;
    const auto below = evaluate(store_, parts, {less, test.a, test.b, Relation::Less});
    const auto above = evaluate(store_, parts, {less, test.a, test.b, Relation::Greater});
    if (!below || !above || *below == *above || !isOrdered(test.a) || !isOrdered(test.b))
      return std::nullopt;
    return Match{less, test.a, test.b, choice[*below ? 1 : 2], choice[*above ? 1 : 2]};
  }

  /// Whether a tie always goes to the lower position, or always to the higher; and notes which.
  bool breaksTies(Match& match, const std::vector<Term>& parts, const std::array<Term, 3>& choice) {
    const Term yes = choice[1];
    const Term no = choice[2];
    if (store_.type(yes).isFloat()) return false;
    const term::Interval first = intervals_.of(yes);
    const term::Interval second = intervals_.of(no);
    const Supposition tie{match.less, match.a, match.b, Relation::Equal};
    std::set<bool> takesLower;
    for (const Relation relation : {Relation::Less, Relation::Greater}) {
      if (relation == Relation::Less ? first.signedLow >= second.signedHigh
                                     : first.signedHigh <= second.signedLow)
        continue;
      std::optional<bool> takesYes = evaluate(store_, parts, tie, {Op::Slt, yes, no, relation});
      if (!takesYes && first.signedLow >= 0 && second.signedLow >= 0)
        takesYes = evaluate(store_, parts, tie, {Op::Ult, yes, no, relation});
      if (!takesYes) return false;
      takesLower.insert(*takesYes == (relation == Relation::Less));
    }
    match.tieTakesLower = takesLower.contains(true);
    return takesLower.size() == 1;
  }

  /// The best key at each position, by the signed order of positions. Empty unless every match is
  /// played by the rules of the last and with the keys of its winners, down to constant positions.
  std::map<std::int64_t, Term> entrantsOf(Term winner, const Match& last, Op best) {
    const bool isMax = best == extremumFor(last.less, true);
    std::map<std::int64_t, Term> entrants;
    std::set<std::pair<Term, Term>> seen;
    std::vector<std::pair<Term, Term>> pending{{winner, store_.binary(best, last.a, last.b)}};
    while (!pending.empty()) {
      const auto [position, key] = pending.back();
      pending.pop_back();
      if (++steps_ > kMostEntrants) return {};
      if (!seen.emplace(position, key).second) continue;
      if (store_.isConstant(position)) {
        Term& known =
            entrants[term::signExtend(store_.immediate(position), store_.type(position).bits())];
        known = known == kNone ? key : store_.binary(best, known, key);
        continue;
      }
      const auto found = matches_.find(position);
      if (found == matches_.end()) return {};
      const Match& match = found->second;
      if (match.less != last.less || match.tieTakesLower != last.tieTakesLower ||
          key != store_.binary(best, match.a, match.b))
        return {};
      pending.emplace_back(match.ifLess, isMax ? match.b : match.a);
      pending.emplace_back(match.ifGreater, isMax ? match.a : match.b);
    }
    return entrants;
  }

  /// As a loop that starts at the position which wins all ties; kNone for any other term.
  Term replay(Term winner) {
    const auto found = matches_.find(winner);
    if (found == matches_.end()) return kNone;
    const Match& last = found->second;
    for (const bool isMax : {true, false}) {
      const Op best = extremumFor(last.less, isMax);
      const std::map<std::int64_t, Term> entrants = entrantsOf(winner, last, best);
      if (entrants.size() < 3) continue;
      std::vector<std::pair<std::int64_t, Term>> order(entrants.begin(), entrants.end());
      if (!last.tieTakesLower) std::ranges::reverse(order);
      const auto constant = [&](std::int64_t at) {
        return store_.constant(store_.type(winner), at);
      };
      Term position = constant(order[0].first);
      Term leading = order[0].second;
      for (const auto& [at, key] : std::span(order).subspan(1)) {
        const Term wins = store_.compare(last.less, isMax ? leading : key, isMax ? key : leading);
        position = store_.ite(wins, constant(at), position);
        leading = store_.binary(best, leading, key);
      }
      return position;
    }
    return kNone;
  }

  term::Store& store_;
  term::Intervals& intervals_;
  term::View view_;
  term::Finiteness finiteness_;
  term::TermMap<Term> plain_;
  term::TermMap<Term> reordered_;
  std::map<Term, Match> matches_;  ///< By the position that they give.
  std::vector<Term> stack_;
  std::size_t steps_ = 0;
  bool hasHelped_ = false;
};

}  // namespace

std::vector<Term> normalizeArgmins(term::Store& store, term::Intervals& intervals,
                                   std::span<const Term> conditions, term::View view) {
  Tournaments tournaments(store, intervals, view);
  const auto isEquation = [&](Term one) { return deniedEquation(store, one) != nullptr; };
  std::vector<Term> equations;
  std::ranges::copy_if(conditions, std::back_inserter(equations), isEquation);
  for (const Term term : term::reachable(store, equations)) tournaments.visit(term);
  std::vector<Term> ordered;
  ordered.reserve(conditions.size());
  for (const Term condition : conditions)
    ordered.push_back(isEquation(condition) ? tournaments.reordered(condition) : condition);
  return ordered;
}

}  // namespace clprove::solver
