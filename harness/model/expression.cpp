#include "clprove/expression.hpp"

#include <fmt/core.h>

#include "model/recording.hpp"
#include "support/error.hpp"
#include "support/invariant.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::detail {
namespace {

using model::Recording;
using model::scalarOf;
using term::kNone;
using term::Op;
using term::Term;

Term zero(term::Store& terms, Type type) { return terms.constant(scalarOf(type).type, 0); }

Term call(term::Store& terms, term::Function function, Term a, Term b = kNone) {
  return terms.make(Op::Call, terms.type(a), a, b, kNone, static_cast<std::uint8_t>(function));
}

Term round(term::Store& terms, term::Rounding rounding, Term a) {
  return terms.make(Op::FRound, terms.type(a), a, kNone, kNone,
                    static_cast<std::uint8_t>(rounding));
}

Op byKind(Type type, Op ifSigned, Op ifUnsigned, Op ifFloat) {
  if (type.kind == Type::Kind::Float) return ifFloat;
  return type.kind == Type::Kind::Signed ? ifSigned : ifUnsigned;
}

/// The solver gives x / 0 a value. No claim may rest on that, so here it has an unknown one.
Term divide(term::Store& terms, Op op, Term a, Term b) {
  if (op == Op::FDiv) return terms.binary(op, a, b);
  const Term byZero = terms.eq(b, terms.constant(terms.type(b), 0));
  if (byZero == term::kTrue) throw Error("the model divides by zero");
  const Term result = terms.binary(op, a, b);
  if (byZero == term::kFalse) return result;
  return terms.ite(byZero, call(terms, term::Function::Unspecified, a), result);
}

Term shift(term::Store& terms, Op op, Term a, Term count) {
  const term::Type type = terms.type(a);
  return terms.binary(op, a, terms.binary(Op::And, count, terms.constant(type, type.bits() - 1)));
}

Term convertTerm(term::Store& terms, Term a, Type from, Type to) {
  const term::Type target = scalarOf(to).type;
  const bool fromFloat = from.kind == Type::Kind::Float;
  if (to.kind == Type::Kind::Bool) {
    return terms.negate(terms.compare(fromFloat ? Op::FEq : Op::Eq, a, zero(terms, from)));
  }
  if (fromFloat) return terms.make(byKind(to, Op::FToS, Op::FToU, Op::FToF), target, a);
  const bool isSigned = from.kind == Type::Kind::Signed;
  if (!target.isFloat()) return terms.resize(a, target, isSigned);
  if (from.kind == Type::Kind::Bool) a = terms.resize(a, term::kI32, false);
  return terms.make(isSigned ? Op::SToF : Op::UToF, target, a);
}

Term unaryTerm(term::Store& terms, Unary op, Term a, Type type) {
  const bool isFloat = type.kind == Type::Kind::Float;
  const auto simple = [&](Op simpleOp) { return terms.make(simpleOp, terms.type(a), a); };
  const auto negative = [&] { return terms.binary(Op::Sub, zero(terms, type), a); };
  switch (op) {
    case Unary::Negate: return isFloat ? simple(Op::FNeg) : negative();
    case Unary::Complement: return terms.negate(a);
    case Unary::Abs:
      if (isFloat) return simple(Op::FAbs);
      if (type.kind != Type::Kind::Signed) return a;
      return terms.ite(terms.compare(Op::Slt, a, zero(terms, type)), negative(), a);
    case Unary::Sqrt: return simple(Op::FSqrt);
    case Unary::Floor: return round(terms, term::Rounding::Down, a);
    case Unary::Ceil: return round(terms, term::Rounding::Up, a);
    case Unary::Trunc: return round(terms, term::Rounding::TowardZero, a);
    case Unary::Round: return round(terms, term::Rounding::NearestAway, a);
    case Unary::Rint: return round(terms, term::Rounding::NearestEven, a);
    case Unary::IsNan: return terms.make(Op::FIsNan, term::kBool, a);
    case Unary::IsInfinite:
    case Unary::IsFinite:
      return terms.compare(op == Unary::IsFinite ? Op::FLt : Op::FEq, simple(Op::FAbs),
                           terms.constant(terms.type(a), term::infinityBits(terms.type(a))));
    case Unary::SignBit: {
      const term::Type bits = term::Type::integer(terms.type(a).bits());
      return terms.compare(Op::Slt, terms.bitcast(a, bits), terms.constant(bits, 0));
    }
  }
  return kNone;
}

Term binaryTerm(term::Store& terms, Binary op, Term a, Term b, Type type) {
  const auto pick = [type](Op s, Op u, Op f) { return byKind(type, s, u, f); };
  switch (op) {
    case Binary::Add: return terms.binary(pick(Op::Add, Op::Add, Op::FAdd), a, b);
    case Binary::Subtract: return terms.binary(pick(Op::Sub, Op::Sub, Op::FSub), a, b);
    case Binary::Multiply: return terms.binary(pick(Op::Mul, Op::Mul, Op::FMul), a, b);
    case Binary::Divide: return divide(terms, pick(Op::SDiv, Op::UDiv, Op::FDiv), a, b);
    case Binary::Remainder: return divide(terms, pick(Op::SRem, Op::URem, Op::URem), a, b);
    case Binary::And: return terms.binary(Op::And, a, b);
    case Binary::Or: return terms.binary(Op::Or, a, b);
    case Binary::Xor: return terms.binary(Op::Xor, a, b);
    case Binary::ShiftLeft: return shift(terms, Op::Shl, a, b);
    case Binary::ShiftRight: return shift(terms, pick(Op::AShr, Op::LShr, Op::LShr), a, b);
    case Binary::Min: return terms.binary(pick(Op::SMin, Op::UMin, Op::FMin), a, b);
    case Binary::Max: return terms.binary(pick(Op::SMax, Op::UMax, Op::FMax), a, b);
    case Binary::Equal: return terms.compare(pick(Op::Eq, Op::Eq, Op::FEq), a, b);
    case Binary::Less: return terms.compare(pick(Op::Slt, Op::Ult, Op::FLt), a, b);
    case Binary::LessOrEqual: return terms.compare(pick(Op::Sle, Op::Ule, Op::FLe), a, b);
  }
  return kNone;
}

}  // namespace

Expression constant(Type type, std::uint64_t bits) {
  const Recording& recording = Recording::current();
  return recording.wrap(recording.terms().constant(scalarOf(type).type, bits), type);
}

Expression convert(Expression value, Type to) {
  const Recording& recording = Recording::owning(value.run);
  if (value.type == to) return value;
  return recording.wrap(convertTerm(recording.terms(), value.term, value.type, to), to);
}

Expression reinterpret(Expression value, Type to) {
  const Recording& recording = Recording::owning(value.run);
  return recording.wrap(recording.terms().bitcast(value.term, scalarOf(to).type), to);
}

Expression apply(Unary op, Expression value) {
  const Recording& recording = Recording::owning(value.run);
  return recording.wrap(unaryTerm(recording.terms(), op, value.term, value.type),
                        op >= Unary::IsNan ? kTypeOf<bool> : value.type);
}

Expression call(const char* name, Expression first, const Expression* second) {
  if (second != nullptr) Recording::owning(second->run);
  const Recording& recording = Recording::owning(first.run);
  term::Store& terms = recording.terms();
  unsigned number = 0;
  while (number < term::kFunctionCount && term::name(static_cast<term::Function>(number)) != name)
    ++number;
  CLPROVE_ASSERT(number < term::kFunctionCount);
  const auto function = static_cast<term::Function>(number);
  Term result = call(terms, function, first.term, second != nullptr ? second->term : kNone);
  if (function == term::Function::Rsqrt) {
    // As in a kernel, it is its formula over the reals.
    const term::Type type = terms.type(result);
    const Term formula = terms.binary(Op::FDiv, terms.constant(type, term::fromDouble(type, 1)),
                                      terms.make(Op::FSqrt, type, first.term));
    result = terms.binary(Op::Reordered, formula, result);
  }
  return recording.wrap(result, first.type);
}

Expression multiplyAdd(Expression a, Expression b, Expression c) {
  Recording::owning(b.run);
  Recording::owning(c.run);
  const Recording& recording = Recording::owning(a.run);
  return recording.wrap(
      recording.terms().make(Op::Fma, scalarOf(a.type).type, a.term, b.term, c.term), a.type);
}

Expression apply(Binary op, Expression left, Expression right) {
  Recording::owning(left.run);
  const Recording& recording = Recording::owning(right.run);
  const bool compares = op == Binary::Equal || op == Binary::Less || op == Binary::LessOrEqual;
  return recording.wrap(binaryTerm(recording.terms(), op, left.term, right.term, left.type),
                        compares ? kTypeOf<bool> : left.type);
}

Expression choose(Expression condition, Expression ifTrue, Expression ifFalse) {
  Recording::owning(ifTrue.run);
  Recording::owning(ifFalse.run);
  const Recording& recording = Recording::owning(condition.run);
  return recording.wrap(recording.terms().ite(condition.term, ifTrue.term, ifFalse.term),
                        ifTrue.type);
}

bool decide(Expression condition) {
  const term::Store& terms = Recording::owning(condition.run).terms();
  if (terms.isConstant(condition.term)) return condition.term == term::kTrue;
  throw Error(fmt::format(
      "the model branches on {}, which depends on its inputs; write select(condition, a, b) for "
      "'if' and '?:', and min and max for std::min and std::max",
      term::toString(terms, condition.term, 80)));
}

}  // namespace clprove::detail
