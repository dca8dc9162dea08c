#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "term/enclosure.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/term_map.hpp"

namespace clprove::term {
namespace {

/// An integer's bits or a real, unless there is no certain answer.
struct Exact {
  enum class Kind : std::uint8_t { Pending, Unknown, Integer, Real, Infinite };
  Kind kind = Kind::Pending;
  bool hasBits = false;     ///< For a real: it was copied from these bits.
  std::uint32_t place = 0;  ///< Of a real's enclosure.
  std::uint64_t bits = 0;
};

using Kind = Exact::Kind;
constexpr Exact kUnknown{Kind::Unknown};

Exact ofInteger(std::uint64_t bits) { return {Kind::Integer, true, 0, bits}; }

}  // namespace

struct ExactEvaluator::State {
  const Store& store;
  CellReader reader;
  TermMap<Exact> values;
  std::deque<Enclosure> reals;
  std::vector<Term> stack;

  Exact ofReal(std::optional<Enclosure> real) {
    if (!real || !real->isTractable()) return kUnknown;
    reals.push_back(std::move(*real));
    return {Kind::Real, false, static_cast<std::uint32_t>(reals.size() - 1)};
  }

  Exact ofBits(Type type, std::uint64_t bits) {
    bits &= type.mask();
    if (!type.isFloat()) return ofInteger(bits);
    if (isNan(type, bits)) return kUnknown;
    if (!isFinite(type, bits)) return {Kind::Infinite, true, 0, bits};
    return {Kind::Real, true, ofReal(Enclosure(rationalOfFloat(type, bits))).place, bits};
  }

  /// -1 or 1 for an infinity, and 0 for a number.
  [[nodiscard]] int infinitySign(Term term) const {
    const Exact& value = values.get(term);
    if (value.kind != Kind::Infinite) return 0;
    return (value.bits & signBit(store.type(term))) != 0 ? -1 : 1;
  }

  [[nodiscard]] const Enclosure& real(Term term) const { return reals[values.get(term).place]; }

  [[nodiscard]] std::optional<bool> less(Term x, Term y) const {
    if (infinitySign(x) != 0 || infinitySign(y) != 0) return infinitySign(x) < infinitySign(y);
    return isLess(real(x), real(y));
  }

  [[nodiscard]] Exact compare(const Node& node) const {
    if (node.a == node.b) return ofInteger(node.op == Op::FLt ? 0 : 1);
    const auto below = less(node.a, node.b);
    const auto above = less(node.b, node.a);
    std::optional<bool> result = below;
    if (node.op == Op::FLe) {
      result = above ? std::optional(!*above) : std::nullopt;
    } else if (node.op != Op::FLt) {
      result = below && above ? std::optional(!*below && !*above) : std::nullopt;
    }
    return result ? ofInteger(*result ? 1 : 0) : kUnknown;
  }

  Exact extremum(const Node& node) {
    const bool isMax = node.op == Op::FMax;
    const auto second = isMax ? less(node.a, node.b) : less(node.b, node.a);
    if (second) return values.get(*second ? node.b : node.a);
    return ofReal(isMax ? maximum(real(node.a), real(node.b))
                        : -maximum(-real(node.a), -real(node.b)));
  }

  /// The bits of a computed real are known only if nothing rounds and its sign is no question.
  [[nodiscard]] Exact bitsOfReal(Term term) const {
    const Exact& value = values.get(term);
    if (value.hasBits) return ofInteger(value.bits);
    const Type type = store.type(term);
    const Enclosure& x = real(term);
    const std::uint64_t bits = fromDouble(type, roundToDouble(x.low(), Rounding::NearestEven));
    const bool isExact = x.isPoint() && x.low() != 0 && isFinite(type, bits) &&
                         rationalOfFloat(type, bits) == x.low();
    return isExact ? ofInteger(bits) : kUnknown;
  }

  [[nodiscard]] Exact convertToInteger(const Node& node) const {
    const Scalar to{node.type, node.op == Op::FToS || node.op == Op::FToSSat};
    const auto convert = [&](const mpq_class& x) -> std::optional<std::uint64_t> {
      const auto bits = integerBits(roundToInteger(x, Rounding::TowardZero), to);
      if (bits || node.op == Op::FToS || node.op == Op::FToU) return bits;
      const std::uint64_t least = to.isSigned ? signBit(node.type) : 0;
      return x < 0 ? least : ~least & node.type.mask();
    };
    const auto bits = convert(real(node.a).low());
    return bits && bits == convert(real(node.a).high()) ? ofInteger(*bits) : kUnknown;
  }

  Exact call(const Node& node) {
    const auto function = static_cast<Function>(node.aux);
    if (function == Function::Unspecified) return kUnknown;
    if (node.b == kNone) return ofReal(applyFunction(function, real(node.a), Enclosure(0)));
    const Exact& second = values.get(node.b);
    return ofReal(
        applyFunction(function, real(node.a),
                      second.kind == Kind::Real
                          ? real(node.b)
                          : Enclosure(rationalOfInteger({store.type(node.b), true}, second.bits))));
  }

  Exact arithmetic(const Node& node) {
    const Enclosure& a = real(node.a);
    switch (node.op) {
      case Op::FAdd: return ofReal(a + real(node.b));
      case Op::FSub: return ofReal(a + -real(node.b));
      case Op::FMul: return ofReal(a * real(node.b));
      case Op::Fma:
      case Op::FMulAdd: return ofReal(a * real(node.b) + real(node.c));
      case Op::FDiv: return ofReal(quotient(a, real(node.b)));
      case Op::FSqrt: return ofReal(squareRoot(a));
      case Op::FRound: {
        const auto rounding = static_cast<Rounding>(node.aux);
        return ofReal(
            Enclosure(roundToInteger(a.low(), rounding), roundToInteger(a.high(), rounding)));
      }
      case Op::Call: return call(node);
      default: return convertToInteger(node);
    }
  }

  Exact changeSign(const Node& node) {
    const Exact operand = values.get(node.a);
    Exact result = operand;
    if (operand.kind == Kind::Real) {
      const Enclosure& x = real(node.a);
      result = ofReal(node.op == Op::FNeg ? -x : maximum(maximum(x, -x), Enclosure(0)));
      result.hasBits = operand.hasBits;
    }
    result.bits = evaluateOp(node.op, node.type, node.type, 0, operand.bits, 0, 0);
    return result;
  }

  /// For operands that all have values.
  Exact compute(const Node& node) {
    const Type operand = store.type(node.a);
    const Exact a = values.get(node.a);
    switch (node.op) {
      case Op::InputAt: return ofBits(node.type, reader(node.c, a.bits));
      case Op::Bitcast: return operand.isFloat() ? bitsOfReal(node.a) : ofBits(node.type, a.bits);
      case Op::SToF:
      case Op::UToF:
        return ofReal(Enclosure(rationalOfInteger({operand, node.op == Op::SToF}, a.bits)));
      case Op::FIsNan: return ofInteger(0);
      case Op::FEq:
      case Op::FLt:
      case Op::FLe: return compare(node);
      case Op::FMin:
      case Op::FMax: return extremum(node);
      case Op::FNeg:
      case Op::FAbs: return changeSign(node);
      case Op::FToF:
        if (a.kind == Kind::Real) return {Kind::Real, false, a.place};
        return ofBits(node.type, evaluateOp(node.op, node.type, operand, node.aux, a.bits, 0, 0));
      default: break;
    }
    if (!operand.isFloat()) {
      if (node.op == Op::Call) return kUnknown;
      return ofInteger(evaluateOp(node.op, node.type, operand, node.aux, a.bits,
                                  values.get(node.b).bits, values.get(node.c).bits));
    }
    if (node.op == Op::Eq) return compare(node);
    const bool isFinite =
        infinitySign(node.a) == 0 && infinitySign(node.b) == 0 && infinitySign(node.c) == 0;
    return isFinite ? arithmetic(node) : kUnknown;
  }

  Term finish(Term term, Exact value) {
    values[term] = value;
    return kNone;
  }

  Term copy(Term term, Term source) {
    return values.get(source).kind == Kind::Pending ? source : finish(term, values.get(source));
  }

  Term step(Term term) {
    const Node& node = store.node(term);
    if (node.op == Op::Const) return finish(term, ofBits(node.type, store.immediate(term)));
    if (node.op == Op::Input)
      return finish(term, ofBits(node.type, reader(node.c, store.immediate(term))));
    if (node.op == Op::Reordered ||
        (node.op == Op::Call && static_cast<Function>(node.aux) == Function::Imprecise)) {
      return copy(term, node.a);
    }

    bool isKnown = true;
    for (const Term operand : operands(node)) {
      if (operand == kNone) break;
      const Exact value = values.get(operand);
      if (value.kind == Kind::Pending) return operand;
      if (node.op == Op::Ite) {
        if (value.kind == Kind::Unknown) return finish(term, kUnknown);
        return copy(term, value.bits != 0 ? node.b : node.c);
      }
      const bool decides = (node.op == Op::And && value.bits == 0) ||
                           (node.op == Op::Or && value.bits == node.type.mask());
      if (value.kind == Kind::Integer && decides) return finish(term, value);
      isKnown = isKnown && value.kind != Kind::Unknown;
    }
    return finish(term, isKnown ? compute(node) : kUnknown);
  }

  Exact evaluate(Term term) {
    if (values.get(term).kind == Kind::Pending) {
      demand(stack, term, [this](Term next) { return step(next); });
    }
    return values.get(term);
  }
};

ExactEvaluator::ExactEvaluator(const Store& store, CellReader reader)
    : state_(new State{store, std::move(reader)}) {}

ExactEvaluator::ExactEvaluator(const Store& store, const Assignment& assignment)
    : ExactEvaluator(store, [&store, &assignment](SymbolId symbol, std::uint64_t index) {
        return assignment.get(store, symbol, index);
      }) {}

ExactEvaluator::~ExactEvaluator() = default;

std::optional<std::uint64_t> ExactEvaluator::integer(Term term) {
  const Exact value = state_->evaluate(term);
  if (value.kind != Kind::Integer) return std::nullopt;
  return value.bits;
}

std::optional<double> ExactEvaluator::real(Term term) {
  const Exact value = state_->evaluate(term);
  if (value.kind == Kind::Infinite) return toDouble(state_->store.type(term), value.bits);
  if (value.kind != Kind::Real) return std::nullopt;
  return state_->real(term).nearestDouble();
}

}  // namespace clprove::term
