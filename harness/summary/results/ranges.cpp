#include "summary/results/ranges.hpp"

#include <cmath>

#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/term_map.hpp"

namespace clprove::summary {

using term::FloatRange;

std::pair<Formula, Term> Ranges::instanceOf(const Part& part, const Mapping& mapping) {
  arith::Algebra& algebra = indices_.algebra;
  std::vector<Formula> parts;
  for (const Atom variable : part.variables)
    parts.push_back(algebra.within(mapping.at(variable), algebra.atom(variable).range));
  arith::Substitution instance = substitutionOf(algebra, mapping);
  parts.push_back(instance(part.domain));
  return {algebra.all(parts),
          mapping.empty() ? part.body : values_.substitute(part.body, instance)};
}

bool Ranges::isInhabited(Context context, const Part& part) {
  return indices_.decide(context, instanceOf(part, anyInstanceOf(values_, part)).first) == kAlways;
}

bool Ranges::hasInstance(Context context, Term fold,
                         const std::function<bool(Context, Term)>& test) {
  return std::ranges::any_of(partsOf(values_, values_.leafOf(fold)->op, fold),
                             [&](const Part& part) {
                               return isInhabited(context, part) &&
                                      test(indices_.prover.extend(context, part.domain), part.body);
                             });
}

FloatRange Ranges::of(Context context, Term real) {
  FloatRange range = values_.rangeOf(real);
  if (!range.mayBeSpecial()) return range;
  if (const auto known = ranges_.find({context, real}); known != ranges_.end())
    return known->second;
  const Leaf* leaf = values_.leafOf(real);
  const bool isFold = leaf != nullptr && leaf->kind == Leaf::Kind::Fold;
  const Context inside = isFold ? indices_.prover.extend(context, leaf->condition) : context;
  range = values_.rangeFrom(real,
                            [&](Term part) { return of(inside, values_.simplify(inside, part)); });
  if (isFold && leaf->op != Op::FAdd && !range.mayBeNan &&
      hasInstance(context, real,
                  [&](Context where, Term body) { return !of(where, body).mayBeSpecial(); }))
    (leaf->op == Op::FMax ? range.mayBeMinus : range.mayBePlus) = false;
  return ranges_[{context, real}] = range;
}

bool Ranges::isPositive(Context context, Term real) {
  const FloatRange range = of(context, real);
  if (range.mayBeSpecial() || range.numbers.low != 0)
    return !range.mayBeSpecial() && range.numbers.low > 0;
  const term::Node node = store_.node(real);
  if (const Leaf* leaf = values_.leafOf(real))
    return leaf->kind == Leaf::Kind::Fold && leaf->op == Op::FAdd &&
           hasInstance(context, real,
                       [&](Context where, Term body) {
                         return isPositive(where, values_.simplify(where, body));
                       }) &&
           of(indices_.prover.extend(context, leaf->condition), leaf->body).low() >= 0;
  const auto function = term::Function{node.aux};
  if (node.op == Op::Call && (function == term::Function::Exp || function == term::Function::Exp2))
    return !of(context, node.a).mayBeSpecial();
  if (node.op == Op::FAdd)
    return of(context, node.a).low() >= 0 && of(context, node.b).low() >= 0 &&
           (isPositive(context, node.a) || isPositive(context, node.b));
  return node.op == Op::FMul && isPositive(context, node.a) && isPositive(context, node.b);
}

Term Ranges::tidied(Context context, Term term) {
  if (term == kNone || store_.node(term).op <= Op::InputAt) return term;
  if (const auto known = tidied_.find({context, term}); known != tidied_.end())
    return known->second;
  const term::Node node = store_.node(term);
  const Term a = tidied(context, term::operands(node)[0]);
  const Term b = tidied(context, term::operands(node)[1]);
  const Term c = tidied(context, term::operands(node)[2]);
  const auto number = [&](double value) {
    return store_.constant(store_.type(a), term::fromDouble(store_.type(a), value));
  };
  const auto isFinite = [&](Term part) { return !of(context, part).mayBeSpecial(); };
  const auto rewritten = [&]() -> Term {
    switch (node.op) {
      case Op::Fma:
      case Op::FMulAdd:
        return tidied(context, store_.binary(Op::FAdd, store_.binary(Op::FMul, a, b), c));
      case Op::FSub:
        return !isFinite(b) ? kNone : a == b ? number(0) : a == number(-HUGE_VAL) ? a : kNone;
      case Op::FLt:
        return a == number(-HUGE_VAL) && isFinite(b) ? kTrue
               : b == number(-HUGE_VAL)              ? kFalse
                                                     : kNone;
      case Op::Call:
        if (term::Function{node.aux} != term::Function::Exp &&
            term::Function{node.aux} != term::Function::Exp2)
          return kNone;
        return a == number(0) ? number(1) : a == number(-HUGE_VAL) ? number(0) : kNone;
      default: break;
    }
    for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
      if ((node.op == Op::FAdd && x == number(0)) || (node.op == Op::FMul && x == number(1)) ||
          (node.op == Op::FMax && x == number(-HUGE_VAL) && isFinite(y)))
        return y;
      if (node.op == Op::FMul && x == number(0) && isFinite(y)) return x;
    }
    return kNone;
  };
  Term result = rewritten();
  if (result == kNone) result = store_.make(node.op, node.type, a, b, c, node.aux);
  return tidied_[{context, term}] = result;
}

}  // namespace clprove::summary
