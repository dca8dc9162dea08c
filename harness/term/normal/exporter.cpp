#include "term/normal/exporter.hpp"

#include <algorithm>
#include <cfloat>

#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::term::normal {

Term Exporter::inFull(Expr expr) {
  if (!hides(expr)) return (*this)(expr);
  for (const Expr part : table_.parts(expr)) {
    if (part != kNoExpr) (*this)(part);
  }
  return write(expr);
}

bool Exporter::hides(Expr expr) const {
  return intervals_ != nullptr && table_.isLarge(expr) && algebra_.isSurelyFinite(expr);
}

Term Exporter::standIn(Expr expr) {
  const Type type = table_.type(expr);
  Symbol symbol{"part", {type, true}, Symbol::Role::Choice};
  const Term origin = table_.origin(expr);
  if (origin != kNone && type.isFloat()) {
    const FloatRange range = algebra_.rangeOf(expr);
    const auto bound = [](double value) {
      return fromDouble(kReal, std::clamp(value, -DBL_MAX, DBL_MAX));
    };
    symbol.range = {bound(range.low()), bound(range.high())};
  } else if (origin != kNone && type != kBool) {
    const Interval range = intervals_->of(origin);
    symbol.range = {range.signedLow & type.mask(), range.signedHigh & type.mask()};
  }
  return store_.input(store_.addSymbol(std::move(symbol)));
}

Term Exporter::operator()(Expr expr) {
  std::vector<Expr> stack{expr};
  while (!stack.empty()) {
    const Expr next = stack.back();
    const std::size_t height = stack.size();
    if (terms_.get(next) == kNone && hides(next)) terms_[next] = standIn(next);
    if (terms_.get(next) == kNone) {
      const std::vector<Expr> parts = table_.parts(next);
      table_.spend(parts.size());
      for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
        if (*part != kNoExpr && terms_.get(*part) == kNone) stack.push_back(*part);
      }
      if (stack.size() > height) continue;
      terms_[next] = write(next);
    }
    stack.pop_back();
  }
  return terms_.get(expr);
}

Term Exporter::writeNumber(Type type, Coefficient value) {
  return type.isFloat() && view_ == View::Real ? algebra_.rationals().toTerm(store_, value)
                                               : store_.constant(type, value);
}

std::pair<Term, Term> Exporter::writeSides(Expr sum, Coefficient offset) {
  const Type type = table_.type(sum);
  const Ring ring = algebra_.ring(type);
  std::pair<Term, Term> sides{kNone, kNone};
  const auto add = [&](Term monomial, Coefficient coefficient) {
    const bool isNegative = ring.isNegative(coefficient);
    if (isNegative) coefficient = ring.negate(coefficient);
    Term term = monomial;
    if (monomial == kNone) {
      term = writeNumber(type, coefficient);
    } else if (coefficient != 1) {
      term = store_.binary(type.isFloat() ? Op::FMul : Op::Mul, monomial,
                           writeNumber(type, coefficient));
    }
    Term& side = isNegative ? sides.second : sides.first;
    side = side == kNone ? term : store_.binary(type.isFloat() ? Op::FAdd : Op::Add, side, term);
  };
  for (const Member& member : algebra_.summands(sum)) {
    if (table_.is(member.expr, Kind::Number)) {
      offset = ring.add(offset, member.coefficient);
    } else {
      add(terms_.get(member.expr), member.coefficient);
    }
  }
  if (offset != 0) add(kNone, offset);
  return sides;
}

Term Exporter::writeSet(Expr set) {
  const Expression e = table_[set];
  Term result = kNone;
  const auto add = [&](Term term) {
    result = result == kNone ? term : store_.binary(e.op, result, term);
  };
  for (const Member& member : table_.members(set)) add(terms_.get(member.expr));
  if (e.c != kNoExpr) add(terms_.get(e.c));
  return result;
}

Term Exporter::writeRange(const Expression& range) {
  const Type type = table_.type(range.a);
  const Term subject = terms_.get(range.a);
  if (range.b == range.c) {
    if (!table_.is(range.a, Kind::Collection, Op::Add) || hides(range.a))
      return store_.eq(subject, terms_.get(range.b));
    const auto [added, taken] =
        writeSides(range.a, algebra_.ring(type).negate(table_.value(range.b)));
    return store_.eq(orZero(added, type), orZero(taken, type));
  }
  return store_.both(store_.compare(Op::Sle, terms_.get(range.b), subject),
                     store_.compare(Op::Sle, subject, terms_.get(range.c)));
}

Term Exporter::writeOperation(const Expression& e) {
  Term a = terms_.get(e.a);
  const bool dependsOnFormat = e.op == Op::Bitcast || e.op == Op::FToS || e.op == Op::FToU;
  if (view_ == View::Ieee || !dependsOnFormat) {
    return store_.make(e.op, e.type, a, terms_.get(e.b), terms_.get(e.c), e.aux);
  }
  const Type format = Type::withCode(e.aux);
  if (e.type.isFloat()) return store_.make(Op::FToF, kReal, store_.bitcast(a, format));
  if (const Node& widened = store_.node(a); widened.op == Op::FToF) a = widened.a;
  // Verbatim, since folding would round.
  if (store_.type(a) != format) a = store_.verbatim(Op::FToF, format, a);
  return store_.verbatim(e.op, e.type, a);
}

Term Exporter::write(Expr expr) {
  const Expression e = table_[expr];
  const auto retyped = [&](Term term) {
    return store_.type(term) == e.type ? term : store_.make(Op::FToF, e.type, term);
  };
  switch (e.kind) {
    case Kind::Number: return writeNumber(e.type, table_.value(expr));
    case Kind::NonFinite: return store_.constant(e.type, table_.value(expr));
    case Kind::Leaf: return retyped(e.a);
    case Kind::Cell: return retyped(store_.inputAt(e.c, terms_.get(e.a)));
    case Kind::Apply: return writeOperation(e);
    case Kind::Product:
      return store_.binary(e.type.isFloat() ? Op::FMul : Op::Mul, terms_.get(e.a), terms_.get(e.b));
    case Kind::Reciprocal: return store_.binary(Op::FDiv, writeNumber(kReal, 1), terms_.get(e.a));
    case Kind::Exponential:
      return store_.make(Op::Call, kReal, terms_.get(e.a), kNone, kNone,
                         static_cast<std::uint8_t>(Function::Exp));
    case Kind::Within: return writeRange(e);
    case Kind::Sign: {
      auto [added, taken] = hides(e.a) ? std::pair{terms_.get(e.a), kNone} : writeSides(e.a, 0);
      if (e.aux == kNegative) std::swap(added, taken);
      return store_.compare(e.aux == kZero ? Op::FEq : Op::FLt, orZero(taken, kReal),
                            orZero(added, kReal));
    }
    case Kind::Collection: break;
  }
  if (e.op != Op::Add) return writeSet(expr);
  const auto [added, taken] = writeSides(expr, 0);
  if (taken == kNone) return added;
  return store_.binary(e.type.isFloat() ? Op::FSub : Op::Sub, orZero(added, e.type), taken);
}

}  // namespace clprove::term::normal
