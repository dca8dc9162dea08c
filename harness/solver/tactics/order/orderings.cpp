#include "solver/tactics/order/orderings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "solver/core/logic.hpp"
#include "term/float_bits.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kNone;
using term::Op;
using term::Term;

constexpr std::size_t kFewestKeys = 4;
constexpr std::size_t kMostRanked = 14;
constexpr std::size_t kMostTerms = 50'000;
constexpr unsigned kLanes = 64;
constexpr std::uint64_t kAllLanes = ~std::uint64_t{0};

/// The terms that are given a rank: first the constants that keys meet, ascending, then the keys.
struct Ranked {
  std::vector<Term> terms;
  std::size_t constants = 0;
  term::Scalar scalar;
  term::TermMap<bool> isKey;  ///< A key, or a selection that may give one.
};

bool ordersTwoValues(const term::Store& store, const term::Node& node) {
  const bool orders =
      (isComparison(node.op) && node.op != Op::Eq && node.op != Op::FEq) || isExtremum(node.op);
  return orders && !store.isConstant(node.a) && !store.isConstant(node.b);
}

/// The cells, or their magnitudes, that reach a comparison through selections alone.
void findKeys(const term::Store& store, const std::vector<Term>& terms, Ranked& ranked) {
  term::TermMap<Op> orderedBy;  // Const, if by nothing.
  for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
    const term::Node& node = store.node(*term);
    const Op order = orderedBy.get(*term);
    if (ordersTwoValues(store, node)) {
      orderedBy[node.a] = orderedBy[node.b] = node.op;
    } else if (order != Op::Const && isSelection(node)) {
      for (const Term arm : selected(node)) orderedBy[arm] = order;
    } else if (order != Op::Const &&
               store.node(node.op == Op::FAbs ? node.a : *term).op == Op::Input) {
      if (ranked.terms.empty()) ranked.scalar = {node.type, !isUnsignedOrder(order)};
      if (node.type == ranked.scalar.type) ranked.terms.push_back(*term);
    }
  }
}

/// False if a key meets NaN, or one number is written in two ways.
bool findConstants(const term::Store& store, const std::vector<Term>& terms, Ranked& ranked) {
  for (const Term key : ranked.terms) ranked.isKey[key] = true;
  std::map<Number, Term> constants;
  for (const Term term : terms) {
    const term::Node& node = store.node(term);
    if (!isSelection(node) && !isComparison(node.op)) continue;
    const auto [a, b] = selected(node);
    if (!ranked.isKey.get(a) && !ranked.isKey.get(b)) continue;
    ranked.isKey[term] = isSelection(node);
    for (const Term side : {a, b}) {
      if (!store.isConstant(side)) continue;
      const Number number = numberOf(ranked.scalar, store.immediate(side));
      if (std::isnan(number) || constants.try_emplace(number, side).first->second != side)
        return false;
    }
  }
  for (const auto& [number, constant] : constants)
    ranked.terms.insert(ranked.terms.begin() + ranked.constants++, constant);
  return true;
}

/// Evaluates the question on 64 orderings at once. A key's value is its rank; a value that the
/// ordering does not fix is marked as open.
class Evaluation {
 public:
  Evaluation(const term::Store& store, const std::vector<Term>& terms, const Ranked& ranked)
      : store_(store), ranked_(ranked), slots_(1 + ranked.terms.size() + terms.size()) {
    std::uint32_t next = 1;
    for (const Term term : ranked.terms) {
      slots_[next].open = 0;
      rankPlaces_[term] = next++;
    }
    for (const Term term : terms) {
      const term::Node& node = store.node(term);
      if (node.op == Op::Const) {
        slots_[next].lanes.fill(store.immediate(term));
        slots_[next].open = node.type.isFloat() ? kAllLanes : 0;
        places_[term] = next++;
      } else if (rankPlaces_.get(term) == 0 && addStep(term, next)) {
        (ranked.isKey.get(term) ? rankPlaces_ : places_)[term] = next++;
      }
    }
  }

  void setRank(std::size_t position, unsigned lane, unsigned rank) {
    slots_[1 + position].lanes[lane] = rank;
  }

  bool failsInAllLanes(const Question& question) {
    for (const Step& step : steps_) run(step);
    std::uint64_t failing = 0;
    for (const Term root : question.roots()) failing |= known(slots_[places_.get(root)], 0);
    return failing == kAllLanes;
  }

 private:
  struct Slot {
    std::array<std::uint64_t, kLanes> lanes{};
    std::uint64_t open = kAllLanes;
  };
  struct Step {
    term::Node node;  ///< Its operands are places; place 0 is open in every lane.
    term::Type operandType;
    std::uint32_t place = 0;
  };

  /// Ranks are small, so every order on them is the unsigned one.
  static Op onRanks(Op op) {
    switch (op) {
      case Op::FEq: return Op::Eq;
      case Op::FLe: return Op::Ule;
      case Op::FLt:
      case Op::Slt: return Op::Ult;
      case Op::FMin:
      case Op::SMin: return Op::UMin;
      case Op::FMax:
      case Op::SMax: return Op::UMax;
      default: return op;
    }
  }

  bool addStep(Term term, std::uint32_t place) {
    term::Node node = store_.node(term);
    if (isCell(node) || node.op == Op::Call || node.op == Op::Reordered) return false;
    const term::Type operandType = store_.type(node.a);
    const bool isOnKeys =
        ranked_.isKey.get(term) ||
        (isComparison(node.op) && (ranked_.isKey.get(node.a) || ranked_.isKey.get(node.b)));
    if (isOnKeys ? (ranked_.scalar.isSigned ? isUnsignedOrder(node.op) : isSignedOrder(node.op))
                 : node.type.isFloat() || operandType.isFloat())
      return false;
    const term::TermMap<std::uint32_t>& from = isOnKeys ? rankPlaces_ : places_;
    node.a = (node.op == Op::Ite ? places_ : from).get(node.a);
    node.b = node.b == kNone ? node.a : from.get(node.b);
    node.c = from.get(node.c);
    if (isOnKeys) node.op = onRanks(node.op);
    steps_.push_back({node, operandType, place});
    return true;
  }

  /// The lanes in which the slot certainly has that value.
  static std::uint64_t known(const Slot& slot, std::uint64_t value) {
    std::uint64_t mask = 0;
    for (unsigned i = 0; i < kLanes; ++i) mask |= std::uint64_t{slot.lanes[i] == value} << i;
    return mask & ~slot.open;
  }

  void run(const Step& step) {
    const term::Node& node = step.node;
    const Slot& a = slots_[node.a];
    const Slot& b = slots_[node.b];
    const Slot& c = slots_[node.c];
    Slot& result = slots_[step.place];
    const std::uint64_t mask = node.type.mask();
    const auto each = [&](auto operation) {
      for (unsigned i = 0; i < kLanes; ++i) result.lanes[i] = operation(a.lanes[i], b.lanes[i]);
    };
    using Bits = std::uint64_t;
    result.open = a.open | b.open;
    switch (node.op) {
      case Op::Ite: {
        for (unsigned i = 0; i < kLanes; ++i)
          result.lanes[i] = (b.lanes[i] & -a.lanes[i]) | (c.lanes[i] & (a.lanes[i] - 1));
        const Bits takesElse = (b.open | c.open) == 0 ? 0 : known(a, 0);
        result.open = a.open | (b.open & ~takesElse) | (c.open & takesElse);
        return;
      }
      case Op::And:
        if (result.open != 0) result.open &= ~(known(a, 0) | known(b, 0));
        return each([](Bits x, Bits y) { return x & y; });
      case Op::Or:
        if (result.open != 0) result.open &= ~(known(a, mask) | known(b, mask));
        return each([](Bits x, Bits y) { return x | y; });
      case Op::Not: return each([=](Bits x, Bits) { return x ^ mask; });
      case Op::ZExt: return each([](Bits x, Bits) { return x; });
      case Op::Add: return each([=](Bits x, Bits y) { return (x + y) & mask; });
      case Op::Eq: return each([](Bits x, Bits y) { return x == y; });
      case Op::Ult: return each([](Bits x, Bits y) { return x < y; });
      case Op::Ule: return each([](Bits x, Bits y) { return x <= y; });
      case Op::UMin: return each([](Bits x, Bits y) { return std::min(x, y); });
      case Op::UMax: return each([](Bits x, Bits y) { return std::max(x, y); });
      default:
        if (result.open == kAllLanes) return;
        return each([&](Bits x, Bits y) {
          return term::evaluateOp(node.op, node.type, step.operandType, node.aux, x, y, 0);
        });
    }
  }

  const term::Store& store_;
  const Ranked& ranked_;
  std::vector<Slot> slots_;
  std::vector<Step> steps_;
  term::TermMap<std::uint32_t> places_;
  term::TermMap<std::uint32_t> rankPlaces_;
};

/// Puts one key after another into the order so far: level with a rank, or between two.
class Search {
 public:
  Search(const term::Store& store, const Budget& budget, const Question& question,
         const std::vector<Term>& terms, const Ranked& ranked)
      : budget_(budget),
        question_(question),
        ranked_(ranked),
        evaluation_(store, terms, ranked),
        workOfBatch_(1 + terms.size() / 4) {
    if (ranked.constants == 0) return;
    const term::Type type = ranked.scalar.type;
    const std::uint64_t least = type.isFloat() ? term::signBit(type) | term::infinityBits(type)
                                : ranked.scalar.isSigned ? term::signBit(type)
                                                         : 0;
    const std::uint64_t greatest =
        type.isFloat() ? term::infinityBits(type) : (least - 1) & type.mask();
    // No key lies beyond the end of its type, and a finite one does not reach an infinity.
    const unsigned margin = type.isFloat() ? 2 : 1;
    skipLow_ = store.immediate(ranked.terms.front()) == least ? margin : 0;
    skipHigh_ = store.immediate(ranked.terms[ranked.constants - 1]) == greatest ? margin : 0;
  }

  [[nodiscard]] double count(std::size_t placed, unsigned levels) const {
    if (placed == ranked_.terms.size()) return 1;
    const unsigned level = levels - skipLow_ / 2 - skipHigh_ / 2;
    const unsigned between = 2 * levels + 1 - skipLow_ - skipHigh_ - level;
    return level * count(placed + 1, levels) + between * count(placed + 1, levels + 1);
  }

  bool failsAlways() {
    Ranks ranks{};
    for (unsigned i = 0; i < ranked_.constants; ++i) ranks[i] = i;
    if (!place(ranks, ranked_.constants, ranked_.constants)) return false;
    while (lane_ != 0)
      if (!evaluate(last_)) return false;
    return true;
  }

 private:
  using Ranks = std::array<std::uint8_t, kMostRanked>;

  bool place(const Ranks& ranks, std::size_t placed, unsigned levels) {
    if (placed == ranked_.terms.size()) return evaluate(last_ = ranks);
    for (unsigned position = skipLow_; position + skipHigh_ <= 2 * levels; ++position) {
      const bool isBetween = position % 2 == 0;
      Ranks next = ranks;
      for (std::uint8_t& rank : next) rank += isBetween && rank >= position / 2 ? 1 : 0;
      next[placed] = position / 2;
      if (!place(next, placed + 1, levels + (isBetween ? 1 : 0))) return false;
    }
    return true;
  }

  bool evaluate(const Ranks& ranks) {
    for (std::size_t i = 0; i < ranked_.terms.size(); ++i) evaluation_.setRank(i, lane_, ranks[i]);
    lane_ = (lane_ + 1) % kLanes;
    if (lane_ != 0) return true;
    if (budget_.fuelLeft() == 0) return false;
    budget_.check();
    budget_.spend(workOfBatch_);
    return evaluation_.failsInAllLanes(question_);
  }

  const Budget& budget_;
  Question question_;
  const Ranked& ranked_;
  Evaluation evaluation_;
  std::uint64_t workOfBatch_;
  unsigned skipLow_ = 0;
  unsigned skipHigh_ = 0;
  unsigned lane_ = 0;
  Ranks last_{};
};

}  // namespace

bool failsInEveryOrdering(const term::Store& store, const Budget& budget, const Question& question,
                          term::View view, std::uint64_t mostSteps) {
  const std::vector<Term> terms = term::reachable(store, question.roots());
  if (terms.size() > kMostTerms) return false;
  Ranked ranked;
  findKeys(store, terms, ranked);
  if (ranked.terms.size() < kFewestKeys || ranked.scalar.type == term::kBool ||
      (ranked.scalar.type.isFloat() && view != term::View::Real) ||
      !findConstants(store, terms, ranked) || ranked.terms.size() > kMostRanked)
    return false;
  Search search(store, budget, question, terms, ranked);
  return search.count(ranked.constants, ranked.constants) * terms.size() <= mostSteps &&
         search.failsAlways();
}

}  // namespace clprove::solver
