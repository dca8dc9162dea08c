#include "solver/tactics/order/zero_one.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "solver/core/logic.hpp"
#include "solver/core/partition.hpp"
#include "term/finiteness.hpp"
#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kBool;
using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;

/// With fewer selections Z3 needs no help.
constexpr std::size_t kFewestSelections = 4;

/// Which terms are keys: those that flow, by selection and comparison, into the last comparison of
/// selected values in some condition, its focus.
class Keys {
 public:
  Keys(const term::Store& store, const std::vector<Term>& terms, std::span<const Term> conditions)
      : store_(store) {
    term::TermMap<bool> isFixed;  // A constant, or a selection among constants.
    for (const Term term : terms) {
      const term::Node& node = store.node(term);
      for (const Term operand : term::operands(node))
        if (focus_.get(operand) > focus_.get(term)) focus_[term] = focus_.get(operand);
      const bool isFlag =
          (node.op == Op::ZExt || node.op == Op::SExt) && store.type(node.a) == kBool;
      isFixed[term] = node.op == Op::Const || isFlag;
      if (isSelection(node)) {
        const auto [a, b] = selected(node);
        isFixed[term] = isFixed.get(a) && isFixed.get(b);
        join(term, a);
        join(term, b);
      } else if (isComparison(node.op) && store.type(node.a) != kBool) {
        join(node.a, node.b);
        for (const Term side : {node.a, node.b})
          if (isSelection(store.node(side)) && !isFixed.get(side)) focus_[term] = term;
      }
    }
    for (const Term condition : conditions) {
      if (focus_.get(condition) == kNone) return;
      const term::Node& focus = store.node(focus_.get(condition));
      const Term key = store.isConstant(focus.a) ? focus.b : focus.a;
      if (anyKey_ == kNone) anyKey_ = key;
      if (store.type(key) != store.type(anyKey_)) return;
      join(anyKey_, key);
    }
    chooseOrder(terms);
  }

  [[nodiscard]] bool areWorthAbstracting() const { return selections_ >= kFewestSelections; }
  [[nodiscard]] term::Scalar scalar() const { return {store_.type(anyKey_), isSigned_}; }
  [[nodiscard]] Term focusOf(Term condition) const { return focus_.get(condition); }
  /// Constants are keys only as operands, and are not counted here.
  bool contains(Term term) { return partition_.find(term) == partition_.find(anyKey_); }
  [[nodiscard]] bool followsOrder(Op op) const {
    return !(isSigned_ ? isUnsignedOrder(op) : isSignedOrder(op));
  }
  bool areComparedBy(const term::Node& node) {
    return isComparison(node.op) && followsOrder(node.op) && (contains(node.a) || contains(node.b));
  }

 private:
  void join(Term a, Term b) {
    if (!store_.isConstant(a) && !store_.isConstant(b)) partition_.join(a, b);
  }

  void chooseOrder(const std::vector<Term>& terms) {
    std::int64_t votes = 0;
    for (const Term term : terms) {
      const term::Node& node = store_.node(term);
      if (isSelection(node) && contains(term)) ++selections_;
      if (!isSignedOrder(node.op) && !isUnsignedOrder(node.op)) continue;
      if (contains(node.a) || contains(node.b)) votes += isSignedOrder(node.op) ? 1 : -1;
    }
    isSigned_ = votes >= 0;
  }

  const term::Store& store_;
  Partition partition_;
  term::TermMap<Term> focus_;
  Term anyKey_ = kNone;
  bool isSigned_ = true;
  std::size_t selections_ = 0;
};

/// Where a key lies; `above` implies `atLeast`.
struct Side {
  Term atLeast = kNone;
  Term above = kNone;
};

/// Copies terms into another store, with a Side for each key. Whatever else involves a key or a
/// float becomes an arbitrary value.
class Abstractor {
 public:
  Abstractor(const term::Store& store, term::Intervals& intervals, Keys& keys, term::Store& target)
      : store_(store), intervals_(intervals), keys_(keys), to_(target), finiteness_(store) {}

  void visit(Term term) {
    const term::Node& node = store_.node(term);
    if (node.op != Op::Const && keys_.contains(term)) {
      levels_[term] = isSelection(node) && keys_.followsOrder(node.op) ? select(node) : leaf(term);
      if (!node.type.isFloat()) images_[term] = arbitrary(node.type);
    } else if (!node.type.isFloat()) {
      images_[term] = keys_.areComparedBy(node) ? compare(node) : copy(term);
    }
  }

  [[nodiscard]] bool keysAreOrdered() const { return keysAreOrdered_; }
  [[nodiscard]] Term image(Term term) const { return images_.get(term); }

  /// The order among the constants, and between each leaf and the constants just beyond its bounds.
  Term knownOrder() {
    Term facts = kTrue;
    const auto order = [&](const Side& a, const Side& b, bool isStrict) {
      facts = to_.both(
          facts, isStrict ? implies(a.atLeast, b.above)
                          : to_.both(implies(a.atLeast, b.atLeast), implies(a.above, b.above)));
    };
    const Side* previous = nullptr;
    for (const auto& [value, level] : constants_) {
      if (previous != nullptr) order(*previous, level, true);
      previous = &level;
    }
    for (const Term leaf : leaves_) {
      const auto [low, high] = boundsOf(leaf);
      if (const auto next = constants_.lower_bound(high); next != constants_.end())
        order(levels_.get(leaf), next->second, high < next->first);
      if (const auto next = constants_.upper_bound(low); next != constants_.begin())
        order(std::prev(next)->second, levels_.get(leaf), std::prev(next)->first < low);
    }
    return facts;
  }

  /// With the threshold at the greater, or the lesser, side of the focus.
  Term pivoted(Term condition, bool atGreater) {
    const term::Node& focus = store_.node(keys_.focusOf(condition));
    const Side pivot = extreme(levelOf(focus.a), levelOf(focus.b), atGreater);
    return to_.both(image(condition), to_.both(pivot.atLeast, to_.negate(pivot.above)));
  }

  /// If the condition says that the sides of its focus differ, the threshold can part them, and one
  /// bit a key is enough.
  std::optional<Term> parted(Term condition) {
    const Term focus = keys_.focusOf(condition);
    const term::Node& node = store_.node(focus);
    if (!keys_.followsOrder(node.op)) return std::nullopt;
    const bool isEquality = node.op == Op::Eq || node.op == Op::FEq;
    const bool isNegated = isEquality || node.op == Op::FLe;
    const Term a = levelOf(node.op == Op::FLe ? node.b : node.a).atLeast;
    const Term b = levelOf(node.op == Op::FLe ? node.a : node.b).atLeast;
    Term all = isEquality ? to_.binary(Op::Xor, a, b) : to_.both(to_.negate(a), b);
    bool found = false;
    for (const Term part : conjuncts(store_, condition)) {
      const term::Node& literal = store_.node(part);
      if (isNegated ? literal.op == Op::Not && literal.a == focus : part == focus) {
        found = true;
      } else {
        all = to_.both(all, image(part));
      }
    }
    return found ? std::optional(all) : std::nullopt;
  }

 private:
  Term implies(Term a, Term b) { return to_.either(to_.negate(a), b); }

  Term arbitrary(term::Type type) {
    const auto [entry, isNew] = symbols_.try_emplace(type.code());
    if (isNew) entry->second = to_.addSymbol({"any", {type}, term::Symbol::Role::Choice, true});
    return to_.input(entry->second, arbitraryCount_++);
  }

  Side arbitraryLevel() {
    const Term atLeast = arbitrary(kBool);
    return {atLeast, to_.both(atLeast, arbitrary(kBool))};
  }

  Term copy(Term term) {
    const term::Node& node = store_.node(term);
    if (node.op == Op::Const) return to_.constant(node.type, store_.immediate(term));
    if (isCell(node)) {
      const auto [entry, isNew] = copiedSymbols_.try_emplace(node.c);
      if (isNew) entry->second = to_.addSymbol(store_.symbol(node.c));
      return node.op == Op::Input ? to_.input(entry->second, store_.immediate(term))
                                  : to_.inputAt(entry->second, image(node.a));
    }
    for (const Term operand : term::operands(node))
      if (operand != kNone && image(operand) == kNone) return arbitrary(node.type);
    if (node.op == Op::Reordered) return arbitrary(node.type);
    return to_.make(node.op, node.type, image(node.a), image(node.b), image(node.c), node.aux);
  }

  [[nodiscard]] Number valueOf(std::uint64_t bits) const { return numberOf(keys_.scalar(), bits); }

  std::pair<Number, Number> boundsOf(Term leaf) {
    const term::Node& node = store_.node(leaf);
    if (!node.type.isFloat()) {
      const term::Interval range = intervals_.of(leaf);
      if (keys_.scalar().isSigned) return {range.signedLow, range.signedHigh};
      return {range.unsignedLow, range.unsignedHigh};
    }
    const term::Node& inner = node.op == Op::FAbs ? store_.node(node.a) : node;
    Number high = std::numeric_limits<Number>::infinity();
    if (isCell(inner) && store_.symbol(inner.c).role == term::Symbol::Role::Input) {
      const auto& range = store_.symbol(inner.c).range;
      high = valueOf(term::infinityBits(node.type) - 1);
      if (range && node.op != Op::FAbs)
        return {std::max(-high, valueOf(range->low)), std::min(high, valueOf(range->high))};
    }
    return {node.op == Op::FAbs ? 0 : -high, high};
  }

  Side leaf(Term term) {
    keysAreOrdered_ &= finiteness_.isOrdered(term);
    leaves_.push_back(term);
    return arbitraryLevel();
  }

  Side levelOf(Term key) {
    if (!store_.isConstant(key)) return levels_.get(key);
    if (!finiteness_.isOrdered(key)) {
      keysAreOrdered_ = false;
      return arbitraryLevel();
    }
    const auto [entry, isNew] = constants_.try_emplace(valueOf(store_.immediate(key)));
    if (isNew) entry->second = arbitraryLevel();
    return entry->second;
  }

  Side extreme(const Side& a, const Side& b, bool isMax) {
    const Op op = isMax ? Op::Or : Op::And;
    return {to_.binary(op, a.atLeast, b.atLeast), to_.binary(op, a.above, b.above)};
  }

  Side select(const term::Node& node) {
    const auto [first, second] = selected(node);
    const Side a = levelOf(first);
    const Side b = levelOf(second);
    if (node.op != Op::Ite)
      return extreme(a, b, node.op == Op::UMax || node.op == Op::SMax || node.op == Op::FMax);
    const term::Node& test = store_.node(node.a);
    if ((test.op == Op::FLt || test.op == Op::FLe) &&
        std::minmax(test.a, test.b) == std::minmax(node.b, node.c))
      return extreme(a, b, test.b == first);
    return {to_.ite(image(node.a), a.atLeast, b.atLeast), to_.ite(image(node.a), a.above, b.above)};
  }

  Term less(const Side& a, const Side& b) {
    const Term surely = to_.either(to_.both(to_.negate(a.atLeast), b.atLeast),
                                   to_.both(to_.negate(a.above), b.above));
    return to_.either(surely, to_.both(implies(a.atLeast, b.above), arbitrary(kBool)));
  }

  Term compare(const term::Node& node) {
    const Side a = levelOf(node.a);
    const Side b = levelOf(node.b);
    if (node.op == Op::FLe) return to_.negate(less(b, a));
    if (node.op != Op::Eq && node.op != Op::FEq) return less(a, b);
    const Term isAt = to_.both(a.atLeast, to_.negate(a.above));
    return to_.both(to_.both(to_.eq(a.atLeast, b.atLeast), to_.eq(a.above, b.above)),
                    to_.either(isAt, arbitrary(kBool)));
  }

  const term::Store& store_;
  term::Intervals& intervals_;
  Keys& keys_;
  term::Store& to_;
  term::Finiteness finiteness_;
  term::TermMap<Term> images_;  ///< None for floats.
  term::TermMap<Side> levels_;
  std::map<Number, Side> constants_;
  std::vector<Term> leaves_;
  std::map<std::uint8_t, term::SymbolId> symbols_;
  std::map<term::SymbolId, term::SymbolId> copiedSymbols_;
  std::uint64_t arbitraryCount_ = 0;
  bool keysAreOrdered_ = true;
};

}  // namespace

ZeroOneAbstraction abstractToZeroOne(const term::Store& store, term::Intervals& intervals,
                                     std::span<const Term> conditions, Term given,
                                     term::View view) {
  // Assumptions on floats round where the conditions may not.
  if (store.has(given, term::kHasFloat)) given = kTrue;
  std::vector<Term> roots(conditions.begin(), conditions.end());
  roots.push_back(given);
  const std::vector<Term> terms = term::reachable(store, roots);
  Keys keys(store, terms, conditions);
  if (!keys.areWorthAbstracting() || (keys.scalar().type.isFloat() && view != term::View::Real))
    return {};

  ZeroOneAbstraction result{std::make_unique<term::Store>()};
  term::Store& target = *result.store;
  Abstractor abstractor(store, intervals, keys, target);
  for (const Term term : terms) abstractor.visit(term);
  std::array<std::vector<Term>, 3> variants;
  for (const Term condition : conditions) {
    if (const auto parted = abstractor.parted(condition)) variants[0].push_back(*parted);
    variants[1].push_back(abstractor.pivoted(condition, true));
    variants[2].push_back(abstractor.pivoted(condition, false));
  }
  if (!abstractor.keysAreOrdered()) return {};
  const Term known = target.both(abstractor.image(given), abstractor.knownOrder());
  for (const std::vector<Term>& variant : variants)
    if (variant.size() == conditions.size())
      result.variants.push_back(target.both(known, anyOf(target, variant)));
  return result;
}

}  // namespace clprove::solver
