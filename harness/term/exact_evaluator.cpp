#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/numeric/float_range.hpp"
#include "term/numeric/real.hpp"
#include "term/term_map.hpp"

namespace clprove::term {
namespace {

/// An integer's bits, a real, an infinity or NaN, unless there is no certain answer.
struct Exact {
  enum class Kind : std::uint8_t { Pending, Unknown, Integer, Real, Special };
  Kind kind = Kind::Pending;
  bool hasBits = false;     ///< For a real: it was copied from these bits.
  std::uint32_t place = 0;  ///< Of a real's enclosure.
  std::uint64_t bits = 0;
  bool isMinusZero = false;  ///< For a real that is 0.
};

using Kind = Exact::Kind;
constexpr Exact kUnknown{Kind::Unknown};

Exact ofInteger(std::uint64_t bits) { return {Kind::Integer, true, 0, bits}; }

}  // namespace

struct ExactEvaluator::State {
  const Store& store;
  CellReader reader;
  std::unique_ptr<Evaluator> rounded;  ///< For Tests::Rounded.
  TermMap<Exact> values;
  std::deque<Real> reals;
  std::vector<Term> stack;

  Exact ofReal(std::optional<Real> real) {
    if (!real || !real->isTractable()) return kUnknown;
    reals.push_back(std::move(*real));
    return {Kind::Real, false, static_cast<std::uint32_t>(reals.size() - 1)};
  }

  Exact ofBits(Type type, std::uint64_t bits) {
    bits &= type.mask();
    if (!type.isFloat()) return ofInteger(bits);
    if (!isFinite(type, bits)) return {Kind::Special, true, 0, bits};
    return {Kind::Real, true, ofReal(Real(rationalOfFloat(type, bits))).place, bits,
            bits == signBit(type)};
  }

  [[nodiscard]] bool isNanAt(Term term) const {
    return values.get(term).kind == Kind::Special && isNan(store.type(term), values.get(term).bits);
  }

  /// -1 or 1 for an infinity, and 0 for a number.
  [[nodiscard]] int infinitySign(Term term) const {
    const Exact& value = values.get(term);
    if (value.kind != Kind::Special) return 0;
    return (value.bits & signBit(store.type(term))) != 0 ? -1 : 1;
  }

  [[nodiscard]] const Real& real(Term term) const { return reals[values.get(term).place]; }

  [[nodiscard]] std::optional<bool> less(Term x, Term y) const {
    if (infinitySign(x) != 0 || infinitySign(y) != 0) return infinitySign(x) < infinitySign(y);
    return isLess(real(x), real(y));
  }

  [[nodiscard]] Exact compare(const Node& node) const {
    if (isNanAt(node.a) || isNanAt(node.b))
      return ofInteger(node.op == Op::Eq && isNanAt(node.a) && isNanAt(node.b) ? 1 : 0);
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
    if (isNanAt(node.a) || isNanAt(node.b)) return values.get(isNanAt(node.a) ? node.b : node.a);
    const bool isMax = node.op == Op::FMax;
    const auto second = isMax ? less(node.a, node.b) : less(node.b, node.a);
    if (second) return values.get(*second ? node.b : node.a);
    return ofReal(isMax ? maximum(real(node.a), real(node.b))
                        : -maximum(-real(node.a), -real(node.b)));
  }

  /// The bits of a computed real are known only if nothing rounds.
  [[nodiscard]] Exact bitsOfReal(Term term) const {
    const Exact& value = values.get(term);
    if (value.hasBits) return ofInteger(value.bits);
    if (value.kind == Kind::Special) return isNanAt(term) ? kUnknown : ofInteger(value.bits);
    const Type type = store.type(term);
    if (value.isMinusZero) return ofInteger(signBit(type));
    const Real& x = real(term);
    const std::uint64_t bits = fromDouble(type, roundToDouble(x.low(), Rounding::NearestEven));
    const bool isExact =
        x.isPoint() && isFinite(type, bits) && rationalOfFloat(type, bits) == x.low();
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
    if (node.b == kNone) return ofReal(applyFunction(function, real(node.a), Real(0)));
    const Exact& second = values.get(node.b);
    return ofReal(
        applyFunction(function, real(node.a),
                      second.kind == Kind::Real
                          ? real(node.b)
                          : Real(rationalOfInteger({store.type(node.b), true}, second.bits))));
  }

  Exact arithmetic(const Node& node) {
    const Real& a = real(node.a);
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
        return ofReal(Real(roundToInteger(a.low(), rounding), roundToInteger(a.high(), rounding)));
      }
      case Op::Call: return call(node);
      default: return kUnknown;
    }
  }

  [[nodiscard]] FloatRange rangeAt(Term term) const {
    const Exact& value = values.get(term);
    if (value.kind == Kind::Real) return FloatRange::of(real(term).outward());
    if (value.kind == Kind::Special)
      return FloatRange::only(toDouble(store.type(term), value.bits));
    return FloatRange::only(static_cast<double>(signExtend(value.bits, 32)));
  }

  /// IEEE's result on doubles that stand for the operands, if all are of a certain sign. It is
  /// right where it is a zero, an infinity or NaN that the operands' sizes have no part in.
  [[nodiscard]] std::optional<double> onStandIns(const Node& node) const {
    std::array<std::uint64_t, 3> bits{};
    for (unsigned i = 0; i < bits.size() && operands(node)[i] != kNone; ++i) {
      const Term term = operands(node)[i];
      const Exact& value = values.get(term);
      const RealRange range = rangeAt(term).numbers;
      double standIn = value.isMinusZero ? -0.0 : range.low;
      if (value.kind == Kind::Special) {
        standIn = toDouble(store.type(term), value.bits);
      } else if (node.op != Op::Call && range != RealRange{}) {
        if (real(term).low() <= 0 && real(term).high() >= 0) return std::nullopt;
        standIn = range.high > 0 ? 1 : -1;
      } else if (!range.isPoint()) {
        return std::nullopt;
      }
      bits[i] = value.kind == Kind::Integer ? value.bits : fromDouble(kF64, standIn);
    }
    return toDouble(kF64, evaluateOp(node.op, kF64, kF64, node.aux, bits[0], bits[1], bits[2]));
  }

  /// For an operand that is no number, or lies outside the domain.
  Exact singular(const Node& node) {
    const FloatRange range = exactResult(node, rangeAt(node.a), rangeAt(node.b), rangeAt(node.c));
    std::optional<double> value = onStandIns(node);
    if (!range.isOrdered()) value = NAN;
    const bool isExact =
        value && (std::isfinite(*value) ? range == FloatRange::only(*value)
                                        : range.numbers.isEmpty() || node.op == Op::Call);
    if (!isExact ||
        (node.op == Op::Call && !takesFloats(Function{node.aux}) && !range.contains(*value)))
      return kUnknown;
    Exact result = ofBits(node.type, fromDouble(node.type, *value));
    result.hasBits = false;
    return result;
  }

  Exact operate(const Node& node) {
    const bool hasSpecial = std::ranges::any_of(
        operands(node), [&](Term operand) { return values.get(operand).kind == Kind::Special; });
    if (!node.type.isFloat()) {
      if (node.op == Op::Call || (hasSpecial && node.op != Op::FToSSat && node.op != Op::FToUSat))
        return kUnknown;
      if (!hasSpecial) return convertToInteger(node);
      return ofInteger(
          evaluateOp(node.op, node.type, store.type(node.a), 0, values.get(node.a).bits, 0, 0));
    }
    if (node.op == Op::Call && Function{node.aux} == Function::Unspecified) return kUnknown;
    if (hasSpecial) return singular(node);
    Exact result = arithmetic(node);
    if (result.kind == Kind::Unknown)
      return exactResult(node, rangeAt(node.a), rangeAt(node.b), rangeAt(node.c)).numbers.isEmpty()
                 ? singular(node)
                 : kUnknown;
    if (const Real& x = reals[result.place]; x.isPoint() && x.low() == 0) {
      const bool takesSign =
          node.op == Op::FRound || (node.op == Op::Call && Function{node.aux} == Function::Fmod);
      result.isMinusZero = takesSign ? values.get(node.a).isMinusZero || real(node.a).high() < 0
                                     : std::signbit(onStandIns(node).value_or(0));
    }
    return result;
  }

  Exact changeSign(const Node& node) {
    const Exact operand = values.get(node.a);
    Exact result = operand;
    if (operand.kind == Kind::Real) {
      const Real& x = real(node.a);
      result = ofReal(node.op == Op::FNeg ? -x : maximum(maximum(x, -x), Real(0)));
      result.hasBits = operand.hasBits;
      result.isMinusZero =
          node.op == Op::FNeg && x.isPoint() && x.low() == 0 && !operand.isMinusZero;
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
      case Op::UToF: return ofReal(Real(rationalOfInteger({operand, node.op == Op::SToF}, a.bits)));
      case Op::FIsNan: return ofInteger(isNanAt(node.a) ? 1 : 0);
      case Op::FEq:
      case Op::FLt:
      case Op::FLe: return compare(node);
      case Op::FMin:
      case Op::FMax: return extremum(node);
      case Op::FNeg:
      case Op::FAbs: return changeSign(node);
      case Op::FToF:
        if (a.kind == Kind::Real) return {Kind::Real, false, a.place, 0, a.isMinusZero};
        return ofBits(node.type, evaluateOp(node.op, node.type, operand, node.aux, a.bits, 0, 0));
      default: break;
    }
    if (!operand.isFloat()) {
      if (node.op == Op::Call) return kUnknown;
      return ofInteger(evaluateOp(node.op, node.type, operand, node.aux, a.bits,
                                  values.get(node.b).bits, values.get(node.c).bits));
    }
    return node.op == Op::Eq ? compare(node) : operate(node);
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
    const bool readsRounded = (node.op >= Op::FToS && node.op <= Op::FToUSat) ||
                              (node.op == Op::Bitcast && !node.type.isFloat()) ||
                              testsForSpecials(store, node);
    if (rounded && readsRounded) return finish(term, ofInteger((*rounded)(term)));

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

ExactEvaluator::ExactEvaluator(const Store& store, CellReader reader, Tests tests)
    : state_(new State{store, std::move(reader)}) {
  if (tests == Tests::Rounded) state_->rounded = std::make_unique<Evaluator>(store, state_->reader);
}

ExactEvaluator::ExactEvaluator(const Store& store, const Assignment& assignment, Tests tests)
    : ExactEvaluator(
          store,
          [&store, &assignment](SymbolId symbol, std::uint64_t index) {
            return assignment.get(store, symbol, index);
          },
          tests) {}

ExactEvaluator::~ExactEvaluator() = default;

std::optional<std::uint64_t> ExactEvaluator::integer(Term term) {
  const Exact value = state_->evaluate(term);
  if (value.kind != Kind::Integer) return std::nullopt;
  return value.bits;
}

std::optional<long double> ExactEvaluator::real(Term term) {
  const Exact value = state_->evaluate(term);
  if (value.kind == Kind::Special) return toDouble(state_->store.type(term), value.bits);
  if (value.kind != Kind::Real) return std::nullopt;
  return state_->real(term).nearest();
}

std::string ExactEvaluator::decimal(Term term, unsigned digits) {
  return state_->evaluate(term).kind == Kind::Real ? state_->real(term).decimal(digits) : "";
}

}  // namespace clprove::term
