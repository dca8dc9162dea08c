#include "summary/results/operators.hpp"

#include "term/finiteness.hpp"
#include "term/term_map.hpp"

namespace clprove::summary {

namespace {

std::optional<Op> extremumOf(const term::Store& store, Term condition, Term yes, Term no) {
  if (store.type(yes).isFloat()) return term::selectedExtremum(store, condition, yes, no);
  const term::Node& test = store.node(condition);
  if (test.op == Op::Not) return extremumOf(store, test.a, no, yes);
  if ((test.op != Op::Slt && test.op != Op::Ult) ||
      std::minmax(test.a, test.b) != std::minmax(yes, no))
    return std::nullopt;
  return test.op == Op::Slt ? (test.a == yes ? Op::SMin : Op::SMax)
                            : (test.a == yes ? Op::UMin : Op::UMax);
}

void addConjuncts(term::Store& store, Term condition, bool outcome, std::vector<Term>& all) {
  const term::Node& node = store.node(condition);
  if (node.op == Op::Not) return addConjuncts(store, node.a, !outcome, all);
  if (node.op != (outcome ? Op::And : Op::Or))
    return all.push_back(outcome ? condition : store.negate(condition));
  for (const Term part : {node.a, node.b}) addConjuncts(store, part, outcome, all);
}

class Accumulation {
 public:
  Accumulation(Values& values, Term marker, Op op) : values_(values), marker_(marker), op_(op) {}

  /// kNone if the term is none.
  Term stepOf(Term term) {
    if (term == marker_) return values_.identity(op_, values_.store.type(term));
    if (const auto known = steps_.find(term); known != steps_.end()) return known->second;
    const Term step = hasMarker(term) ? findStep(term) : kNone;
    return steps_[term] = step;
  }

 private:
  bool hasMarker(Term term) {
    if (term == kNone || !values_.store.has(term, Values::kHasMarker)) return false;
    return std::ranges::count(values_.leavesOf(term), marker_) != 0;
  }

  Term findStep(Term term) {
    if (const auto top = asCombination(values_, term)) {
      const auto [own, other] =
          hasMarker(top->a) ? std::pair(top->a, top->b) : std::pair(top->b, top->a);
      const Term step = top->op == op_ && !hasMarker(other) ? stepOf(own) : kNone;
      // A NaN that is compared would stay in some forms of an extremum, and not in others.
      const bool mayBeNan = (op_ == Op::FMin || op_ == Op::FMax) && values_.rangeOf(other).mayBeNan;
      return step == kNone || mayBeNan ? kNone : values_.regroup(op_, step, other);
    }
    if (const term::Node node = values_.store.node(term); node.op == Op::FToF) {
      const Term step = stepOf(node.a);
      if (step == kNone) return kNone;
      values_.keepsOperations = false;
      return step == values_.identity(op_, values_.store.type(step))
                 ? values_.identity(op_, node.type)
                 : values_.store.make(Op::FToF, node.type, step, kNone, kNone, node.aux);
    }
    if (values_.store.node(term).op != Op::Ite) return kNone;
    const Choice choice = asChoice(values_, term);
    const Term yes = hasMarker(choice.data) ? kNone : stepOf(choice.yes);
    const Term no = yes == kNone ? kNone : stepOf(choice.no);
    return no == kNone
               ? kNone
               : values_.choose(choice.formula, values_.store.ite(choice.data, yes, no), no);
  }

  Values& values_;
  Term marker_;
  Op op_;
  absl::flat_hash_map<Term, Term> steps_;
};

}  // namespace

std::optional<Combination> asCombination(Values& values, Term term) {
  term::Store& store = values.store;
  const term::Node node = store.node(term);
  switch (node.op) {
    case Op::Sub:
      if (node.a == store.constant(node.type, 0)) return std::nullopt;
      return {{Op::Add, node.a, store.binary(Op::Sub, store.constant(node.type, 0), node.b)}};
    case Op::FSub: return {{Op::FAdd, node.a, store.make(Op::FNeg, node.type, node.b)}};
    case Op::Fma:
    case Op::FMulAdd: return {{Op::FAdd, node.c, store.binary(Op::FMul, node.a, node.b)}};
    case Op::Ite:
      if (const auto op = extremumOf(store, node.a, node.b, node.c)) return {{*op, node.b, node.c}};
      return std::nullopt;
    default:
      if (node.op == Op::Add || node.op == Op::FAdd || node.op == Op::Xor || isIdempotent(node.op))
        return {{node.op, node.a, node.b}};
      return std::nullopt;
  }
}

Choice asChoice(Values& values, Term term) {
  term::Store& store = values.store;
  const term::Node node = store.node(term);
  std::array<std::vector<Term>, 2> ways;
  addConjuncts(store, node.a, true, ways[0]);
  addConjuncts(store, node.a, false, ways[1]);
  const bool isSwapped = ways[1].size() > ways[0].size();
  Choice choice{.yes = isSwapped ? node.c : node.b, .no = isSwapped ? node.b : node.c};
  const Term chosen = choice.yes;
  const std::vector<Term>& parts = ways[isSwapped ? 1 : 0];
  for (const Term part : parts) {
    if (const std::optional<Formula> formula = values.formulaOf(part)) {
      choice.formula = values.indices.algebra.both(choice.formula, *formula);
    } else if (parts.size() > 1 && choice.yes == chosen &&
               extremumOf(store, part, chosen, choice.no)) {
      choice.yes = store.ite(part, chosen, choice.no);
    } else {
      choice.data = store.both(choice.data, part);
    }
  }
  return choice;
}

std::optional<std::pair<Op, Term>> asAccumulation(Values& values, Term next, Term marker) {
  const Type type = values.store.type(next);
  for (const Op op : type.isFloat() ? std::vector{Op::FAdd, Op::FMin, Op::FMax}
                                    : std::vector{Op::Add, Op::And, Op::Or, Op::Xor, Op::SMin,
                                                  Op::SMax, Op::UMin, Op::UMax}) {
    if (const Term step = Accumulation(values, marker, op).stepOf(next); step != kNone)
      return std::pair(op, step);
  }
  return std::nullopt;
}

}  // namespace clprove::summary
