#include "solver/core/logic.hpp"

#include <utility>

#include "term/float_bits.hpp"
#include "term/term_map.hpp"

namespace clprove::solver {

using term::Op;
using term::Term;

std::vector<Term> conjuncts(const term::Store& store, Term condition) {
  if (condition == term::kTrue) return {};
  if (store.node(condition).op != Op::And) return {condition};
  std::vector<Term> parts;
  std::vector<Term> stack{condition};
  term::TermMap<bool> seen;
  while (!stack.empty()) {
    const Term term = stack.back();
    stack.pop_back();
    if (std::exchange(seen[term], true)) continue;
    const term::Node& node = store.node(term);
    if (node.op == Op::And) {
      stack.insert(stack.end(), {node.b, node.a});
    } else {
      parts.push_back(term);
    }
  }
  return parts;
}

std::vector<Term> disjuncts(term::Store& store, std::span<const Term> conditions) {
  std::vector<Term> parts;
  std::vector<Term> stack(conditions.rbegin(), conditions.rend());
  term::TermMap<bool> seen;
  while (!stack.empty()) {
    const Term term = stack.back();
    stack.pop_back();
    if (term == term::kFalse || std::exchange(seen[term], true)) continue;
    const term::Node& node = store.node(term);
    if (node.op == Op::Or) {
      stack.insert(stack.end(), {node.b, node.a});
    } else if (node.op == Op::Not && store.node(node.a).op == Op::And) {
      const term::Node& both = store.node(node.a);
      stack.insert(stack.end(), {store.negate(both.b), store.negate(both.a)});
    } else {
      parts.push_back(term);
    }
  }
  return parts;
}

Term allOf(term::Store& store, std::span<const Term> conditions) {
  Term all = term::kTrue;
  for (const Term condition : conditions) all = store.both(all, condition);
  return all;
}

Term anyOf(term::Store& store, std::span<const Term> conditions) {
  Term any = term::kFalse;
  for (const Term condition : conditions) any = store.either(any, condition);
  return any;
}

const term::Node* deniedEquation(const term::Store& store, Term condition) {
  const term::Node& node = store.node(condition);
  return node.op == Op::Not && store.node(node.a).op == Op::Eq ? &store.node(node.a) : nullptr;
}

Term withOperands(term::Store& store, Term term, const std::array<Term, 3>& operands) {
  const term::Node& node = store.node(term);
  if (operands == term::operands(node)) return term;
  if (node.op == Op::InputAt) return store.inputAt(node.c, operands[0]);
  return store.make(node.op, node.type, operands[0], operands[1], operands[2], node.aux);
}

bool isComparison(Op op) {
  return op == Op::Eq || op == Op::Ult || op == Op::Slt || op == Op::FEq || op == Op::FLt ||
         op == Op::FLe;
}

bool isSignedOrder(Op op) { return op == Op::Slt || op == Op::SMin || op == Op::SMax; }

bool isUnsignedOrder(Op op) { return op == Op::Ult || op == Op::UMin || op == Op::UMax; }

std::optional<std::array<Term, 3>> asChoice(term::Store& store, Term term) {
  const term::Node& node = store.node(term);
  if (node.op == Op::Ite) return term::operands(node);
  if ((node.op != Op::ZExt && node.op != Op::SExt) || store.type(node.a) != term::kBool)
    return std::nullopt;
  return std::array{node.a, store.constant(node.type, node.op == Op::ZExt ? 1 : node.type.mask()),
                    store.constant(node.type, 0)};
}

bool isSelection(const term::Node& node) {
  return node.type != term::kBool && (node.op == Op::Ite || isExtremum(node.op));
}

std::array<Term, 2> selected(const term::Node& node) {
  return node.op == Op::Ite ? std::array{node.b, node.c} : std::array{node.a, node.b};
}

Number numberOf(term::Scalar scalar, std::uint64_t bits) {
  if (scalar.type.isFloat()) return term::toDouble(scalar.type, bits);
  return scalar.isSigned ? Number(term::signExtend(bits, scalar.type.bits())) : Number(bits);
}

bool rounds(Op op) {
  switch (op) {
    case Op::FAdd:
    case Op::FSub:
    case Op::FMul:
    case Op::FDiv:
    case Op::FSqrt:
    case Op::Fma:
    case Op::FMulAdd:
    case Op::FToF:
    case Op::SToF:
    case Op::UToF:
    case Op::Call: return true;
    default: return false;
  }
}

bool isInRange(const term::Symbol& symbol, std::uint64_t bits) {
  if (!symbol.range) return true;
  const term::Type type = symbol.scalar.type;
  const auto [low, high] = *symbol.range;
  if (!type.isFloat()) return ((bits - low) & type.mask()) <= ((high - low) & type.mask());
  const double value = term::toDouble(type, bits);
  return term::toDouble(type, low) <= value && value <= term::toDouble(type, high);
}

}  // namespace clprove::solver
