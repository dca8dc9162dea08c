#include "solver/core/finiteness.hpp"

#include <algorithm>

#include "solver/core/logic.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {

using term::kNone;
using term::Op;
using term::Term;

bool Finiteness::isOrdered(Term term) {
  term::demand(stack_, term, [&](Term next) {
    if (grades_.get(next) != Grade::Unvisited) return kNone;
    if (store_.type(next).isFloat()) {
      for (const Term operand : term::operands(store_.node(next)))
        if (operand != kNone && grades_.get(operand) == Grade::Unvisited) return operand;
    }
    grades_[next] = gradeOf(next);
    return kNone;
  });
  return grades_.get(term) != Grade::Arbitrary;
}

Finiteness::Grade Finiteness::gradeOf(Term term) const {
  const term::Node& node = store_.node(term);
  if (!node.type.isFloat() || isCell(node)) return Grade::Finite;
  if (node.op == Op::Const) {
    if (term::isFinite(node.type, store_.immediate(term))) return Grade::Finite;
    return term::isNan(node.type, store_.immediate(term)) ? Grade::Arbitrary : Grade::Ordered;
  }
  const Grade worst = std::max({grades_.get(node.a), grades_.get(node.b), grades_.get(node.c)});
  switch (node.op) {
    case Op::Reordered: return grades_.get(node.a);
    case Op::Call:
    case Op::Bitcast:
    case Op::FSqrt: return Grade::Arbitrary;
    case Op::FDiv:
      if (!store_.isConstant(node.b) ||
          term::magnitudeBits(node.type, store_.immediate(node.b)) == 0)
        return Grade::Arbitrary;
      break;
    default: break;
  }
  return rounds(node.op) && worst != Grade::Finite ? Grade::Arbitrary : worst;
}

}  // namespace clprove::solver
