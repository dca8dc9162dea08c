#include "floats/restate/order_of_bits.hpp"

#include <algorithm>
#include <set>

#include "solver/core/logic.hpp"
#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

constexpr std::size_t kMostFloatsAsBits = 64;

class BitTranslator {
 public:
  BitTranslator(const Problem& problem, Analysis& analysis)
      : store_(problem.store), analysis_(analysis) {}

  /// A float becomes its bits.
  Term operator()(Term root) {
    term::demand(stack_, root, [this](Term term) {
      if (images_.get(term) != kNone) return kNone;
      const Node& node = store_.node(term);
      const bool isKept = !store_.has(term, term::kHasFloat);
      const bool isWhole = node.type.isFloat() && node.op != Op::Ite && node.op != Op::Bitcast;
      std::array<Term, 3> parts = isKept || isWhole ? std::array<Term, 3>{} : term::operands(node);
      for (Term& part : parts) {
        if (part == kNone) break;
        if (images_.get(part) == kNone) return part;
        part = images_.get(part);
      }
      images_[term] = isKept ? term : isWhole ? bitsOfWhole(term) : translate(term, parts);
      return kNone;
    });
    return images_.get(root);
  }

  /// Orders bits as their floats are, with both zeros alike.
  Term key(Term bits) {
    const Type type = store_.type(bits);
    const Term zero = store_.constant(type, 0);
    const Term size = store_.binary(Op::And, bits, store_.constant(type, type.mask() >> 1));
    return store_.ite(store_.compare(Op::Slt, bits, zero), store_.binary(Op::Sub, zero, size),
                      size);
  }

  std::vector<Term> unknowns;  ///< The floats that have become any bits.
  Term inRange = kTrue;
  bool isSound = true;

 private:
  Term bitsOfWhole(Term term) {
    const Type format = store_.type(term);
    const Type type = Type::integer(format.bits());
    const FloatRange range = analysis_.of(term).exact;
    isSound &= !range.mayBeNan && unknowns.size() < kMostFloatsAsBits;
    if (store_.isConstant(term)) return store_.constant(type, store_.immediate(term));
    const Term bits =
        store_.input(floats::unknowns(store_, "bits of a float", type), unknowns.size());
    unknowns.push_back(term);
    const auto end = [&](double value, term::Rounding rounding) {
      return key(store_.constant(type, term::fromDouble(format, value, rounding)));
    };
    inRange = store_.both(
        inRange,
        store_.both(store_.compare(Op::Sle, end(range.low(), term::Rounding::Down), key(bits)),
                    store_.compare(Op::Sle, key(bits), end(range.high(), term::Rounding::Up))));
    return bits;
  }

  Term translate(Term term, const std::array<Term, 3>& parts) {
    const Node& node = store_.node(term);
    if (node.op == Op::Bitcast) return parts[0];
    if (node.op == Op::Ite) return store_.ite(parts[0], parts[1], parts[2]);
    if (!store_.type(node.a).isFloat()) return solver::withOperands(store_, term, parts);
    const auto isWhole = [&](Term side) {
      return store_.node(side).op != Op::Bitcast && store_.node(side).op != Op::Ite;
    };
    isSound &= node.op >= Op::FEq && node.op <= Op::FLe && isWhole(node.a) && isWhole(node.b);
    if (!isSound) return store_.constant(node.type, 0);
    return store_.compare(node.op == Op::FEq   ? Op::Eq
                          : node.op == Op::FLt ? Op::Slt
                                               : Op::Sle,
                          key(parts[0]), key(parts[1]));
  }

  Store& store_;
  Analysis& analysis_;
  term::TermMap<Term> images_;
  std::vector<Term> stack_;
};

std::set<Term> membersOfExtremum(const Store& store, Op op, Term root) {
  std::set<Term> seen;
  std::set<Term> members;
  for (std::vector<Term> open{root}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    const auto extremum = asExtremum(
        store, store.node(store.node(term).op == Op::Reordered ? store.node(term).a : term));
    if (!extremum || extremum->op != op) {
      members.insert(term);
    } else if (seen.insert(term).second) {
      open.insert(open.end(), {extremum->a, extremum->b});
    }
  }
  return members;
}

}  // namespace

Term failureInBits(const Problem& problem, Analysis& analysis, const solver::Equation& goal) {
  Store& store = problem.store;
  const Node& wanted = store.node(goal.expected);
  const auto extremum =
      asExtremum(store, wanted.op == Op::Reordered ? store.node(wanted.a) : wanted);
  const Op top = store.node(goal.actual).op;
  if (!extremum || !store.has(goal.actual, term::kHasPartial) ||
      (top != Op::Bitcast && top != Op::Ite))
    return kNone;
  BitTranslator translate(problem, analysis);
  const Term actual = translate.key(translate(goal.actual));
  std::set<Term> turns;
  for (const Term turn : solver::conjuncts(store, problem.path)) turns.insert(translate(turn));
  const Term path = solver::allOf(store, std::vector(turns.begin(), turns.end()));
  if (!translate.isSound) return kNone;

  // The reference's members are regrouped into the kernel's partial results.
  const std::set<Term> members = membersOfExtremum(store, extremum->op, goal.expected);
  if (std::ranges::any_of(members, [&](Term member) { return analysis.of(member).exact.mayBeNan; }))
    return kNone;
  std::set<Term> groups = members;
  for (const Term part : translate.unknowns) {
    std::set<Term> own = membersOfExtremum(store, extremum->op, part);
    const double identity = extremum->op == Op::FMax ? -term::kInfinite : term::kInfinite;
    std::erase_if(own, [&](Term member) { return valueOf(store, member) == identity; });
    if (!std::ranges::includes(members, own)) continue;
    for (const Term member : own) groups.erase(member);
    groups.insert(part);
  }
  for (const Term group : groups) {
    translate(group);
    if (!translate.isSound) return kNone;
  }
  // In the order of the unknowns, so that schedules which differ only in their groups ask alike.
  std::set<Term> keys;
  for (const Term group : groups) keys.insert(translate.key(translate(group)));
  Term expected = kNone;
  for (const Term key : keys) {
    expected = expected == kNone
                   ? key
                   : store.binary(extremum->op == Op::FMax ? Op::SMax : Op::SMin, expected, key);
  }
  return store.both(store.both(translate.inRange, path), store.compare(Op::Ne, actual, expected));
}

}  // namespace clprove::floats
