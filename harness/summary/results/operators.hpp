#pragma once

#include "summary/results/values.hpp"

/// How a term is made of a commutative and associative operator.
namespace clprove::summary {

/// Whether a value counts the same however often it is folded in.
inline bool isIdempotent(Op op) { return term::isExtremum(op) || op == Op::And || op == Op::Or; }

/// The operator at the top of a term, and its operands. `a - b` is a sum with `-b`, a multiply-add
/// one with a product, and a choice of the greater value a maximum. For floats that last reading
/// holds only if neither is NaN.
struct Combination {
  Op op;
  Term a;
  Term b;
};
std::optional<Combination> asCombination(Values& values, Term term);

/// `formula && data ? yes : no`
struct Choice {
  Formula formula = kAlways;
  Term data = kTrue;
  Term yes = kNone;
  Term no = kNone;
};
/// Of an Ite. Where a comparison of its arms is among its conditions, that goes into `yes`.
Choice asChoice(Values& values, Term term);

/// `next` as `marker op step`, where the step has no such marker.
std::optional<std::pair<Op, Term>> asAccumulation(Values& values, Term next, Term marker);

}  // namespace clprove::summary
