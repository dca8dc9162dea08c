#include "term/finiteness.hpp"

#include <cmath>

#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

constexpr std::uint8_t kNumber = Finiteness::kNumber;
constexpr std::uint8_t kPlus = Finiteness::kPlus;
constexpr std::uint8_t kMinus = Finiteness::kMinus;
constexpr std::uint8_t kNan = Finiteness::kNan;
constexpr std::uint8_t kAny = Finiteness::kAny;

std::uint8_t ofNonFinite(const Store& store, Term constant) {
  const double value = toDouble(store.type(constant), store.immediate(constant));
  return std::isnan(value) ? kNan : (value < 0 ? kMinus : kPlus);
}

std::uint8_t negatedKinds(std::uint8_t x) {
  return (x & (kNumber | kNan)) | ((x & kPlus) != 0 ? kMinus : 0) | ((x & kMinus) != 0 ? kPlus : 0);
}

std::uint8_t maximumKinds(std::uint8_t x, std::uint8_t y) {
  if (((x | y) & kNan) != 0) return kAny;
  return ((x | y) & (kNumber | kPlus)) | (x & y & kMinus);
}

std::uint8_t extremumKinds(Op op, std::uint8_t x, std::uint8_t y) {
  return op == Op::FMax ? maximumKinds(x, y)
                        : negatedKinds(maximumKinds(negatedKinds(x), negatedKinds(y)));
}

}  // namespace

std::optional<Op> selectedExtremum(const Store& store, Term condition, Term yes, Term no) {
  const Node& less = store.node(condition);
  if (less.op != Op::FLt && less.op != Op::FLe) return std::nullopt;
  if (less.a == yes && less.b == no) return Op::FMin;
  if (less.a == no && less.b == yes) return Op::FMax;
  return std::nullopt;
}

/// Whether the choice compares a number with the infinity at which a search starts, and so takes an
/// arm that is a number.
bool Finiteness::passesStart(const Node& choice) const {
  const Node& test = store_.node(choice.a);
  if (test.op != Op::FLt && test.op != Op::FLe) return false;
  const auto kindsOf = [&](Term side) {
    return store_.isConstant(side) && !isPlain(side) ? ofNonFinite(store_, side) : known(side);
  };
  const std::uint8_t a = kindsOf(test.a);
  const std::uint8_t b = kindsOf(test.b);
  if ((a == kMinus && b == kNumber) || (a == kNumber && b == kPlus))
    return known(choice.b) == kNumber;
  return ((a == kPlus && b == kNumber) || (a == kNumber && b == kMinus)) &&
         known(choice.c) == kNumber;
}

std::uint8_t Finiteness::compute(Term term) const {
  const Node& node = store_.node(term);
  if (node.op == Op::Const) return ofNonFinite(store_, term);
  if (node.op == Op::InputAt) return kNumber;
  const std::uint8_t a = known(node.a);
  const std::uint8_t b = known(node.b);
  const std::uint8_t c = known(node.c);
  switch (node.op) {
    case Op::Ite:
      if (const auto op = selectedExtremum(store_, node.a, node.b, node.c))
        return extremumKinds(*op, b, c);
      if (const Node& test = store_.node(node.a);
          test.op == Op::FEq && test.a == node.c && store_.isConstant(test.b) && !isPlain(test.b))
        return b | (c & ~(ofNonFinite(store_, test.b) & (kPlus | kMinus)));
      return passesStart(node) ? kNumber : b | c;
    case Op::FMin:
    case Op::FMax: return extremumKinds(node.op, a, b);
    case Op::FNeg: return negatedKinds(a);
    case Op::FToF:
    case Op::Reordered: return a;
    default: break;
  }
  return (a | b | c) == kNumber ? kNumber : kAny;
}

std::uint8_t Finiteness::analyse(Term term) {
  if (kinds_.get(term) == 0) {
    demand(stack_, term, [this](Term next) {
      for (const Term operand : operands(store_.node(next))) {
        if (known(operand) == 0) return operand;
      }
      kinds_[next] = compute(next);
      return kNone;
    });
  }
  return kinds_.get(term);
}

}  // namespace clprove::term
