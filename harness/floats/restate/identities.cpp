#include "floats/restate/identities.hpp"

#include <algorithm>

#include "floats/shapes.hpp"
#include "solver/core/logic.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

using term::Function;

Term byDefinitions(Store& store, Term root) {
  return term::rebuild(store, root, [&](Term term) {
    const Node node = store.node(term);
    if ((node.flags & term::kHasFloat) == 0) return term;
    if (node.op != Op::Call || !node.type.isFloat()) return kNone;
    const auto call = [&](Function function, Term x) {
      return store.make(Op::Call, node.type, x, kNone, kNone, static_cast<std::uint8_t>(function));
    };
    const auto apply = [&](Op op, Term x, Term y) { return store.verbatim(op, node.type, x, y); };
    const auto constant = [&](double value) { return number(store, node.type, value); };
    const auto operand = [&] { return byDefinitions(store, node.a); };
    const auto powers = [&](Op op) {
      return apply(op, call(Function::Exp, operand()),
                   call(Function::Exp, apply(Op::FSub, constant(0), operand())));
    };
    switch (Function{node.aux}) {
      case Function::Log1p: return call(Function::Log, apply(Op::FAdd, operand(), constant(1)));
      case Function::Expm1: return apply(Op::FSub, call(Function::Exp, operand()), constant(1));
      case Function::Sinh: return apply(Op::FMul, powers(Op::FSub), constant(0.5));
      case Function::Cosh: return apply(Op::FMul, powers(Op::FAdd), constant(0.5));
      case Function::Tanh: return apply(Op::FDiv, powers(Op::FSub), powers(Op::FAdd));
      default: return kNone;
    }
  });
}

/// The real whose sign the operation asks for, if any.
Term signAskedBy(const Store& store, const Node& node) {
  if (node.op == Op::FAbs) return node.a;
  if (!term::isExtremum(node.op) && node.op != Op::FLt && node.op != Op::FLe) return kNone;
  return valueOf(store, node.b) == 0 ? node.a : valueOf(store, node.a) == 0 ? node.b : kNone;
}

Term withSign(Store& store, Term root, Term real, int sign) {
  const Term zero = number(store, store.type(real), 0);
  return term::rebuild(store, root, [&](Term term) {
    if (term <= real) return term == real && sign == 0 ? zero : term;
    const Node node = store.node(term);
    if (sign == 0 || signAskedBy(store, node) != real) return kNone;
    if (node.op == Op::FAbs)
      return sign > 0 ? real : store.verbatim(Op::FSub, node.type, zero, real);
    if (term::isExtremum(node.op)) return (node.op == Op::FMax) == (sign > 0) ? real : zero;
    return (node.a == real) == (sign < 0) ? kTrue : kFalse;
  });
}

bool areEqualForEachSign(const Problem& problem, const solver::Equation& reals, unsigned splits) {
  Store& store = problem.store;
  if (problem.solver.areEqualByAlgebra(reals, term::View::Real)) return true;
  if (splits == 0) return false;
  Term real = kNone;
  for (const Term term : term::reachable(store, std::array{reals.actual, reals.expected})) {
    if (store.has(term, term::kHasFloat) && store.node(term).op > Op::InputAt)
      real = std::max(real, signAskedBy(store, store.node(term)));
  }
  return real != kNone && std::ranges::all_of(std::array{1, -1, 0}, [&](int sign) {
           return areEqualForEachSign(problem,
                                      {withSign(store, reals.actual, real, sign),
                                       withSign(store, reals.expected, real, sign)},
                                      splits - 1);
         });
}

}  // namespace

bool areEqualByDefinitions(const Problem& problem, const solver::Equation& reals) {
  constexpr unsigned kMostSplits = 2;
  Store& store = problem.store;
  return store.type(reals.actual).isFloat() &&
         areEqualForEachSign(
             problem, {byDefinitions(store, reals.actual), byDefinitions(store, reals.expected)},
             kMostSplits);
}

}  // namespace clprove::floats
