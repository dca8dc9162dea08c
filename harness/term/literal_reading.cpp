#include "term/literal_reading.hpp"

#include <array>

#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/normal/coefficients.hpp"
#include "term/normal/literals.hpp"

namespace clprove::term {
namespace {

bool isArithmetic(Op op) {
  return op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv || op == Op::Fma ||
         op == Op::FMulAdd;
}

/// Whether the node is a connective, an equation or a float that follows its operands smoothly.
bool passesOn(const Store& store, const Node& node) {
  if (node.type == kBool) {
    return node.op == Op::FEq || (node.op == Op::Eq && store.type(node.a).isFloat()) ||
           (node.op > Op::InputAt && store.type(node.a) == kBool);
  }
  if (!node.type.isFloat()) return false;
  if (node.op != Op::Call) return node.op > Op::InputAt && node.op != Op::FRound;
  const auto function = static_cast<Function>(node.aux);
  return function != Function::Fmod && function != Function::Remainder &&
         function != Function::Unspecified;
}

}  // namespace

double roundingOfLiteral(Type type, std::uint64_t bits) {
  return roundToDouble(abs(normal::intendedValue(type, bits) - rationalOfFloat(type, bits)),
                       Rounding::Up);
}

Term LiteralReading::literal(Term constant) {
  if (const auto given = formulas_.find(constant); given != formulas_.end()) return given->second;
  const Type type = store_.type(constant);
  const std::uint64_t bits = store_.immediate(constant);
  if (!isFinite(type, bits) || !formulas_.empty()) return constant;
  normal::Rationals rationals;
  const normal::Coefficient intended = rationals.ofLiteral(type, bits);
  if (intended == rationals.ofFloat(type, bits)) return constant;
  const Term exact = rationals.toTerm(store_, intended);
  return type == kF64 ? exact : store_.verbatim(Op::FToF, type, exact);
}

Term LiteralReading::asOperand(Term root) {
  demand(stack_, root, [this](Term term) {
    if (operands_.get(term) != kNone) return kNone;
    const Node& node = store_.node(term);
    Term image = node.op == Op::Const ? literal(term) : term;
    if (node.op == Op::Ite) {
      const Node& test = store_.node(node.a);
      std::array<Term, 2> arms{node.b, node.c};
      for (Term& arm : arms) {
        // A bound, as in a clamp, stays what it is compared with.
        if ((test.op == Op::FLt || test.op == Op::FLe) && (arm == test.a || arm == test.b))
          continue;
        if (operands_.get(arm) == kNone) return arm;
        arm = operands_.get(arm);
      }
      image = store_.verbatim(Op::Ite, node.type, node.a, arms[0], arms[1]);
    }
    operands_[term] = image;
    return kNone;
  });
  return operands_.get(root);
}

/// A test of the value that is chosen, as in a maximum, must see that value as it is restated.
Term LiteralReading::restateTest(const Node& choice, Term& test) {
  const Node& order = store_.node(test);
  const auto isArm = [&](Term side) {
    return !store_.isConstant(side) && (side == choice.b || side == choice.c);
  };
  if ((order.op != Op::FLt && order.op != Op::FLe) || (!isArm(order.a) && !isArm(order.b)))
    return kNone;
  for (const Term side : {order.a, order.b})
    if (images_.get(side) == kNone) return side;
  test = store_.verbatim(order.op, kBool, images_.get(order.a), images_.get(order.b));
  return kNone;
}

Term LiteralReading::step(Term term) {
  const Node& node = store_.node(term);
  auto parts = operands(node);
  const bool isOpen = store_.has(term, kHasFloat) && passesOn(store_, node);
  for (unsigned i = 0; isOpen && i < parts.size() && parts[i] != kNone; ++i) {
    Term& part = parts[i];
    if (i == 0 && node.op == Op::Ite && node.type.isFloat()) {
      if (const Term needed = restateTest(node, part); needed != kNone) return needed;
      continue;
    }
    if (!store_.isConstant(part)) {
      if (images_.get(part) == kNone) return part;
      part = images_.get(part);
    }
    if (isArithmetic(node.op)) part = asOperand(part);
  }
  // Verbatim, since folding would go by rounded bits.
  images_[term] = parts == operands(node)
                      ? term
                      : store_.verbatim(node.op, node.type, parts[0], parts[1], parts[2], node.aux);
  return kNone;
}

Term LiteralReading::operator()(Term term) {
  if (images_.get(term) == kNone) demand(stack_, term, [this](Term next) { return step(next); });
  return images_.get(term);
}

}  // namespace clprove::term
