#include "term/intervals.hpp"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "term/float_bits.hpp"
#include "term/intervals/range.hpp"
#include "term/term_map.hpp"

namespace clprove::term {
namespace {

using intervals::Range;

/// Ranges that hold everywhere. Most terms of a large launch are unbounded, and cost four bytes.
class RangeTable {
 public:
  explicit RangeTable(const Store& store) : store_(store) {}

  Range of(Term term) {
    if (isPending(term)) demand(stack_, term, [this](Term next) { return step(next); });
    return known(term);
  }

 private:
  static constexpr std::uint32_t kUnbounded = 1;
  static constexpr std::uint32_t kFirstSlot = 2;

  [[nodiscard]] bool isPending(Term term) const { return term != kNone && slots_.get(term) == 0; }

  [[nodiscard]] Range known(Term term) const {
    const std::uint32_t slot = slots_.get(term);
    return slot < kFirstSlot ? intervals::anyValue(store_.type(term)) : ranges_[slot - kFirstSlot];
  }

  /// An arm that the condition compares is bounded by that comparison.
  [[nodiscard]] Range arm(Term condition, bool outcome, Term term) const {
    const Node& test = store_.node(condition);
    if (!intervals::isComparison(store_, test) || (term != test.a && term != test.b)) {
      return known(term);
    }
    const bool isLeft = term == test.a;
    return intervals::constrain(store_, test, outcome, isLeft, known(term),
                                known(isLeft ? test.b : test.a));
  }

  Term step(Term term) {
    const Node& node = store_.node(term);
    const auto [a, b, c] = node.op == Op::InputAt ? std::array<Term, 3>{} : operands(node);
    if (isPending(a)) return a;
    if (intervals::followsUnboundedOperand(node) && slots_.get(a) == kUnbounded) {
      slots_[term] = kUnbounded;
      return kNone;
    }
    if (isPending(b)) return b;
    if (isPending(c)) return c;
    const Range range =
        node.op == Op::Ite
            ? intervals::rangeOf(store_, term, {known(a), arm(a, true, b), arm(a, false, c)})
            : intervals::rangeOf(store_, term, {known(a), known(b), known(c)});
    if (intervals::isAny(node.type, range)) {
      slots_[term] = kUnbounded;
    } else {
      slots_[term] = kFirstSlot + static_cast<std::uint32_t>(ranges_.size());
      ranges_.push_back(range);
    }
    return kNone;
  }

  const Store& store_;
  TermMap<std::uint32_t> slots_;
  std::deque<Range> ranges_;
  std::vector<Term> stack_;
};

/// Ranges that hold under one guard. The work for a guard and for each question is capped, since
/// guards and terms may be long and there is a new guard at every branch.
class GuardedRanges {
 public:
  GuardedRanges(const Store& store, RangeTable& everywhere)
      : store_(store), everywhere_(everywhere) {}

  Range of(Term guard, Term term) {
    if (guard != guard_) assume(guard);
    return derive(term);
  }

 private:
  static constexpr std::size_t kMaxConjuncts = 24;
  static constexpr std::size_t kMaxDerived = 64;
  static constexpr std::size_t kMaxDepth = 12;

  using Ranges = std::vector<std::pair<Term, Range>>;

  static const Range* find(const Ranges& ranges, Term term) {
    const auto found = std::find_if(ranges.rbegin(), ranges.rend(),
                                    [&](const auto& entry) { return entry.first == term; });
    return found == ranges.rend() ? nullptr : &found->second;
  }

  Range stated(Term term) {
    const Range* fact = find(facts_, term);
    return fact != nullptr ? *fact : everywhere_.of(term);
  }

  /// Recomputes the top of a term from the facts.
  Range derive(Term root) {
    derived_.clear();
    const auto best = [&](Term term) {
      if (term == kNone) return Range{};
      const Range* range = find(derived_, term);
      return range != nullptr ? *range : stated(term);
    };
    demand(stack_, root, [&](Term term) {
      const Node& node = store_.node(term);
      const auto parts = operands(node);
      for (const Term part : parts) {
        if (part > oldestFact_ && store_.node(part).op > Op::InputAt && stack_.size() < kMaxDepth &&
            derived_.size() < kMaxDerived && find(derived_, part) == nullptr) {
          return part;
        }
      }
      Range range =
          intervals::rangeOf(store_, term, {best(parts[0]), best(parts[1]), best(parts[2])});
      if (node.op == Op::FSub) boundDifference(node, range);
      derived_.emplace_back(term, intervals::meet(node.type, stated(term), range));
      return kNone;
    });
    return derived_.back().second;
  }

  /// `a - b` is not negative where `b <= a`, but for two denormals that were compared as zeros.
  void boundDifference(const Node& difference, Range& range) const {
    const auto isSameNumber = [&](Term operand, Term compared) {
      const Node& node = store_.node(operand);
      return operand == compared || (node.op == Op::FToF && node.a == compared &&
                                     node.type.bits() > store_.type(compared).bits());
    };
    for (const auto& [lesser, greater] : orders_) {
      if (!isSameNumber(difference.a, greater) || !isSameNumber(difference.b, lesser)) continue;
      const Type type = store_.type(lesser);
      FloatRange natural =
          FloatRange::between(-2 * toDouble(type, smallestNormalBits(type)), kInfinite);
      natural.mayBeNan = true;
      range = intervals::meet(difference.type, range, {.real = natural});
    }
  }

  /// Records a range, and what follows from it for the operand of an invertible operation.
  void record(Term term, Range range) {
    for (std::size_t depth = 0; depth < kMaxDepth && !store_.isConstant(term); ++depth) {
      const Node& node = store_.node(term);
      range = intervals::meet(node.type, stated(term), range);
      facts_.emplace_back(term, range);
      oldestFact_ = std::min(oldestFact_, term);
      if (node.op == Op::ZExt || node.op == Op::SExt) {
        range = {intervals::integerResult({Op::Extract, store_.type(node.a)}, node.type,
                                          range.integer, {})};
      } else if (node.op == Op::Add && store_.isConstant(node.b)) {
        range = {intervals::integerResult({Op::Sub, node.type}, node.type, range.integer,
                                          everywhere_.of(node.b).integer)};
      } else if (node.op == Op::FAbs) {
        range.real = hull(range.real, -range.real);
      } else {
        return;
      }
      term = node.a;
    }
  }

  /// The newest conditions of a guard, with the values that they have under it.
  [[nodiscard]] std::vector<std::pair<Term, bool>> conjuncts(Term guard) const {
    std::vector<std::pair<Term, bool>> found;
    std::vector<std::pair<Term, bool>> pending{{guard, true}};
    while (!pending.empty() && found.size() < kMaxConjuncts) {
      const auto [term, outcome] = pending.back();
      pending.pop_back();
      const Node& node = store_.node(term);
      if (node.op == Op::Not) {
        pending.emplace_back(node.a, !outcome);
      } else if (node.op == (outcome ? Op::And : Op::Or)) {
        pending.insert(pending.end(), {{node.a, outcome}, {node.b, outcome}});
      } else {
        found.emplace_back(term, outcome);
      }
    }
    return found;
  }

  void assume(Term guard) {
    guard_ = guard;
    facts_.clear();
    orders_.clear();
    oldestFact_ = ~Term{0};
    const auto found = conjuncts(guard);
    for (auto conjunct = found.rbegin(); conjunct != found.rend(); ++conjunct) {
      const auto [term, outcome] = *conjunct;
      const Node& test = store_.node(term);
      if (intervals::isComparison(store_, test)) {
        const Range left = derive(test.a);
        const Range right = derive(test.b);
        record(test.a, intervals::constrain(store_, test, outcome, true, left, right));
        record(test.b, intervals::constrain(store_, test, outcome, false, right, left));
        // Where one of them is NaN, so is their difference.
        if (test.op == Op::FLt || test.op == Op::FLe)
          orders_.emplace_back(outcome ? test.a : test.b, outcome ? test.b : test.a);
      } else if (test.op == Op::FIsNan && !outcome) {
        Range number = stated(test.a);
        number.real.mayBeNan = false;
        record(test.a, number);
      }
      record(term, {intervals::exactly(kBool, outcome ? 1 : 0)});
    }
  }

  const Store& store_;
  RangeTable& everywhere_;
  Term guard_ = kNone;
  Term oldestFact_ = kNone;  ///< No term up to this one rests on another that has a fact.
  Ranges facts_;             ///< Later entries are tighter.
  Ranges derived_;
  std::vector<std::pair<Term, Term>> orders_;  ///< Of floats: the first is at most the second.
  std::vector<Term> stack_;
};

}  // namespace

struct Intervals::State {
  explicit State(const Store& store) : everywhere(store), guarded(store, everywhere) {}
  RangeTable everywhere;
  GuardedRanges guarded;
};

Intervals::Intervals(const Store& store) : state_(std::make_unique<State>(store)) {}

Intervals::~Intervals() = default;

Interval Intervals::of(Term integer) { return state_->everywhere.of(integer).integer; }

FloatRange Intervals::ofFloat(Term value) { return state_->everywhere.of(value).real; }

Interval Intervals::under(Term guard, Term integer) {
  return guard == kTrue ? of(integer) : state_->guarded.of(guard, integer).integer;
}

std::optional<bool> Intervals::truth(Term condition) {
  const auto value = intervals::onlyValue(of(condition));
  if (!value) return std::nullopt;
  return *value != 0;
}

}  // namespace clprove::term
