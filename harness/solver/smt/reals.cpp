// Floats as real numbers. Infinities and NaN can be copied and compared; arithmetic on them, or
// outside a function's domain, gives an arbitrary value that need not be finite.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "solver/core/logic.hpp"
#include "solver/smt/float_bits.hpp"
#include "solver/smt/theory.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::solver::smt {
namespace {

using term::fromDouble;
using term::Op;
using term::Rounding;
using term::toDouble;
using term::Type;
using Detail = Encoding::Detail;

/// The facts that order decoded floats grow with the square of their count.
constexpr std::size_t kMostOrdered = 20;

Expr isNan(const Value& x) { return x.special && isZero(x.expr); }
Expr isPositive(const Value& x) { return like(x.expr, 0) < x.expr; }
Expr isNegative(const Value& x) { return x.expr < like(x.expr, 0); }
Value chooseReal(const Expr& condition, const Value& a, const Value& b) {
  return {ite(condition, a.expr, b.expr), ite(condition, a.special, b.special)};
}

Expr same(const Value& a, const Value& b) {
  return ite(a.special || b.special,
             a.special && b.special && equal(isPositive(a), isPositive(b)) &&
                 equal(isNegative(a), isNegative(b)),
             equal(a.expr, b.expr));
}

Expr less(const Value& a, const Value& b) {
  return ite(a.special, isNegative(a) && (!b.special || isPositive(b)),
             ite(b.special, isPositive(b), a.expr < b.expr));
}

Expr atMost(const Value& a, const Value& b) { return !isNan(a) && !isNan(b) && !less(b, a); }

Expr floorOf(const Expr& x) { return make(Z3_mk_int2real, make(Z3_mk_real2int, x)); }

double largestFinite(Type type) { return toDouble(type, term::infinityBits(type) - 1); }

/// The next float above or below a finite one.
std::uint64_t adjacent(Type type, std::uint64_t bits, bool above) {
  if (term::magnitudeBits(type, bits) == 0) return above ? 1 : term::signBit(type) + 1;
  return above == (bits < term::signBit(type)) ? bits + 1 : bits - 1;
}

class Reals final : public FloatTheory {
 public:
  Reals(Formula& formula, IntegerTheory& integers, Detail detail)
      : formula_(formula), integers_(integers), detail_(detail) {}

  Value constant(Type type, std::uint64_t bits) override { return number(toDouble(type, bits)); }

  Value cell(const term::Symbol& symbol, const std::string& name,
             const std::vector<Expr>& index) override {
    const Type type = symbol.scalar.type;
    Value x = finite(detail_ == Detail::Nominal ? onGrid(name, index, type)
                                                : formula_.apply(name, index, formula_.realSort()));

    if (symbol.range)
      formula_.require(
          within(x, {toDouble(type, symbol.range->low), toDouble(type, symbol.range->high)}));
    return x;
  }

  Value apply(const Operation& operation) override {
    const Value& a = operation.a;
    const Value& b = operation.b;
    const Op op = operation.node.op;
    switch (op) {
      case Op::Eq: return {same(a, b)};
      case Op::FEq: return {same(a, b) && !isNan(a)};
      case Op::FLt: return {less(a, b)};
      case Op::FLe: return {atMost(a, b)};
      case Op::FIsNan: return {isNan(a)};
      case Op::FMin: return chooseReal(isNan(b) || less(a, b), a, b);
      case Op::FMax: return chooseReal(isNan(b) || less(b, a), a, b);
      case Op::FNeg: return {-a.expr, a.special};
      case Op::FAbs: return {magnitude(a.expr), a.special};
      case Op::FToF: return a;
      case Op::FRound:
        return chooseReal(a.special, a, finite(integral(a, Rounding{operation.node.aux})));
      case Op::SToF:
      case Op::UToF: return finite(integers_.toReal(a, {operation.operandType, op == Op::SToF}));
      case Op::FToS:
      case Op::FToU:
      case Op::FToSSat:
      case Op::FToUSat: return toInteger(operation);
      case Op::Bitcast:
        return operation.node.type.isFloat() ? fromBits(operation) : toBits(operation);
      case Op::Call: return call(operation);
      default: return arithmetic(operation);
    }
  }

  Value round(const Operation& operation, const Value& exact) override {
    const Op op = operation.node.op;
    const Type type = operation.node.type;
    if (!rounds(op) || !type.isFloat()) return exact;
    if (op == Op::Call && !std::isfinite(term::allowedUlps(term::Function{operation.node.aux})))
      return {formula_.fresh(formula_.realSort()), formula_.fresh(formula_.boolSort())};
    // An assumption is evaluated by the host, whose every operation is within two ULP.
    const double epsilon = std::ldexp(2, -static_cast<int>(term::fractionBits(type)));
    const Expr scale = op == Op::FMulAdd ? magnitude(exact.expr) + magnitude(operation.c.expr)
                                         : magnitude(exact.expr);
    const double underflow = op == Op::FAdd || op == Op::FSub ? 0 : toDouble(type, 2);
    const Value result{formula_.fresh(formula_.realSort()), exact.special};
    formula_.require(magnitude(result.expr - exact.expr) <=
                     formula_.real(epsilon) * scale + formula_.real(underflow));
    if (op != Op::FMulAdd)
      formula_.require(implies(isPositive(result), isPositive(exact)) &&
                       implies(isNegative(result), isNegative(exact)));
    return chooseReal(exact.special, exact, result);
  }

  std::uint64_t read(const Model& model, const Value& value, Type type) override {
    // Enough places to tell the smallest doubles apart.
    constexpr unsigned kPlaces = 345;
    const Expr numeral = valueIn(model, value.expr);
    const double nearest =
        std::strtod(Z3_get_numeral_decimal_string(model.context(), numeral, kPlaces), nullptr);
    return fromDouble(type, std::clamp(nearest, -largestFinite(type), largestFinite(type)));
  }

  bool excludeGap(const Model& model, const Value& input, Type type) override {
    // Only now, because such large numbers slow Z3 down and seldom matter.
    formula_.require(within(input, {-largestFinite(type), largestFinite(type)}));
    const std::uint64_t bits = read(model, input, type);
    const Expr nearest = formula_.real(toDouble(type, bits));
    if (isTrue(valueIn(model, equal(input.expr, nearest)))) return false;
    const bool isAbove = isTrue(valueIn(model, nearest < input.expr));
    const double neighbour = toDouble(type, adjacent(type, bits, isAbove));
    if (!std::isfinite(neighbour)) return true;
    const Expr other = formula_.real(neighbour);
    formula_.require(input.expr <= (isAbove ? nearest : other) ||
                     (isAbove ? other : nearest) <= input.expr);
    return true;
  }

 private:
  Value finite(const Expr& expr) { return {expr, formula_.truth(false)}; }
  Value number(double value) {
    if (std::isfinite(value)) return finite(formula_.real(value));
    return {formula_.real(std::isnan(value) ? 0 : std::copysign(1, value)), formula_.truth(true)};
  }

  /// Small multiples of an eighth, which every format holds.
  Expr onGrid(const std::string& name, const std::vector<Expr>& index, Type type) {
    const Expr steps = formula_.apply(name, index, formula_.intSort());
    const Expr limit = like(steps, std::uint64_t{1} << std::min(term::fractionBits(type), 20U));
    formula_.require(-limit <= steps && steps <= limit);
    return formula_.real(0.125) * make(Z3_mk_int2real, steps);
  }

  /// Finite and within the bounds.
  Expr within(const Value& x, term::Bounds<double> bounds) {
    return !x.special && atMost(number(bounds.low), x) && atMost(x, number(bounds.high));
  }

  /// Two arguments for each float operand, and one for each integer.
  std::vector<Expr> arguments(const Operation& operation) {
    std::vector<Expr> list;
    for (const Value* value : {&operation.a, &operation.b, &operation.c})
      for (const Expr* part : {&value->expr, &value->special})
        if (!part->empty()) list.push_back(*part);
    return list;
  }
  Value arbitrary(const Operation& operation) {
    return {
        formula_.apply(operation.name(), arguments(operation), formula_.realSort()),
        formula_.apply(operation.name() + ".special", arguments(operation), formula_.boolSort())};
  }

  Expr integral(const Value& x, Rounding rounding) {
    const Expr half = formula_.real(0.5);
    switch (rounding) {
      case Rounding::Down: return floorOf(x.expr);
      case Rounding::Up: return -floorOf(-x.expr);
      case Rounding::TowardZero: return ite(isNegative(x), -floorOf(-x.expr), floorOf(x.expr));
      case Rounding::NearestAway:
        return ite(isNegative(x), -floorOf(half - x.expr), floorOf(x.expr + half));
      default: {
        const Expr up = floorOf(x.expr + half);
        return ite(equal(up, x.expr + half), formula_.real(2) * floorOf(half * up), up);
      }
    }
  }

  Value toInteger(const Operation& operation) {
    const Op op = operation.node.op;
    const term::Scalar to{operation.node.type, op == Op::FToS || op == Op::FToSSat};
    const Value& x = operation.a;
    Value result = integers_.uninterpreted(operation.name(), arguments(operation), to.type);
    const Expr whole = integers_.toReal(result, to);
    const Expr one = formula_.real(1);
    const Expr end = formula_.real(std::ldexp(1, to.type.bits() - (to.isSigned ? 1 : 0)));
    const Expr least = to.isSigned ? -end : formula_.real(0);
    const Expr fits = !x.special && least - one < x.expr && x.expr < end;
    formula_.require(implies(fits, ite(isNegative(x), whole - one < x.expr && x.expr <= whole,
                                       whole <= x.expr && x.expr < whole + one)));
    if (op == Op::FToSSat || op == Op::FToUSat || detail_ == Detail::Nominal)
      formula_.require(fits || equal(whole, ite(isNan(x), formula_.real(0),
                                                ite(isNegative(x), least, end - one))));
    return result;
  }

  /// Bits have a sign and an uninterpreted magnitude.
  Value decode(const Expr& bits, term::Type type) {
    const FloatBits x(bits, type);
    const Expr size = formula_.apply(
        "magnitude." + std::to_string(x.exponentWidth()) + "." + std::to_string(type.bits()),
        {x.magnitude()}, formula_.realSort());
    formula_.require(ite(x.isZero() || x.isNan(), isZero(size), formula_.real(0) < size));
    // Bits are ordered as magnitudes are, which an atomic maximum of floats relies on.
    if (decoded_.size() < kMostOrdered) {
      for (const auto& [other, otherSize] : decoded_) {
        if (other.type() != type) continue;
        formula_.require(implies(x.isFinite() && other.isFinite(),
                                 equal(x.magnitude() < other.magnitude(), size < otherSize) &&
                                     equal(other.magnitude() < x.magnitude(), otherSize < size)));
      }
      decoded_.emplace_back(x, size);
    }
    return {ite(x.isNegative(), -size, size), !x.isFinite()};
  }

  Value fromBits(const Operation& operation) {
    Value x = decode(integers_.toBits(operation.a, operation.operandType), operation.node.type);
    // A float in a struct lies in integer cells, and is a finite input all the same.
    if (operation.isFloatInput) {
      formula_.require(!x.special);
      return finite(x.expr);
    }
    return x;
  }

  /// The number fixes the bits, except for the sign of a zero and the payload of a NaN.
  Value toBits(const Operation& operation) {
    const Value& x = operation.a;
    const Sort sort = formula_.bitsSort(operation.node.type.bits());
    const Expr bits = ite(isZero(x.expr), formula_.fresh(sort),
                          formula_.apply(operation.name(), arguments(operation), sort));
    formula_.require(same(decode(bits, operation.operandType), x));
    return integers_.fromBits(bits, operation.node.type);
  }

  /// Where a range fact applies although the function has no real value.
  Expr isPole(term::Function function, const Expr& x) {
    switch (function) {
      case term::Function::Log:
      case term::Function::Log2:
      case term::Function::Log10:
      case term::Function::Pown: return isZero(x);
      case term::Function::Log1p: return equal(x, formula_.real(-1));
      case term::Function::Atanh: return equal(magnitude(x), formula_.real(1));
      case term::Function::Tanpi: return !isZero(x);
      default: return formula_.truth(false);
    }
  }

  Value call(const Operation& operation) {
    const auto function = term::Function{operation.node.aux};
    if (function == term::Function::Imprecise ||
        (function == term::Function::Unspecified && detail_ == Detail::Nominal))
      return operation.a;
    if (!operation.node.type.isFloat())
      return integers_.uninterpreted(operation.name(), arguments(operation), operation.node.type);
    Value result = arbitrary(operation);
    Expr isKnown = formula_.truth(false);
    for (const auto& fact : term::realFacts(function)) {
      Expr applies = within(operation.a, fact.first) && !isPole(function, operation.a.expr);
      if (fact.second) applies = applies && within(operation.b, *fact.second);
      const Value x = finite(result.expr);
      Expr holds = within(x, fact.result);
      if (fact.aboveLow) holds = holds && less(number(fact.result.low), x);
      if (fact.belowHigh) holds = holds && less(x, number(fact.result.high));
      formula_.require(implies(applies, holds));
      isKnown = isKnown || applies;
    }
    result.special = result.special && !isKnown;
    return result;
  }

  Expr product(const Expr& a, const Expr& b) {
    if (detail_ != Detail::Opaque || isNumeral(a) || isNumeral(b)) return a * b;
    const Value x = finite(formula_.apply("times", {a, b}, formula_.realSort()));
    const Expr zero = like(a, 0);
    formula_.require(equal(x.expr, formula_.apply("times", {b, a}, formula_.realSort())));
    formula_.require(ite(isZero(a) || isZero(b), isZero(x.expr),
                         ite(equal(a < zero, b < zero), isPositive(x), isNegative(x))));
    return x.expr;
  }

  Value arithmetic(const Operation& operation) {
    const Expr& a = operation.a.expr;
    const Expr& b = operation.b.expr;
    Expr undefined = operation.a.special;
    for (const Value* operand : {&operation.b, &operation.c})
      if (!operand->expr.empty()) undefined = undefined || operand->special;
    Expr exact;
    switch (operation.node.op) {
      case Op::FAdd: exact = a + b; break;
      case Op::FSub: exact = a - b; break;
      case Op::FMul: exact = product(a, b); break;
      case Op::Fma:
      case Op::FMulAdd: exact = product(a, b) + operation.c.expr; break;
      case Op::FDiv:
        if (isNumeral(b) && isFalse(make(Z3_simplify, isZero(b)))) {
          exact = make(Z3_mk_div, a, b);
          break;
        }
        exact = unknown("quotient", {a, b});
        formula_.require(isZero(b) || equal(product(exact, b), a));
        undefined = undefined || isZero(b);
        break;
      case Op::FSqrt:
        exact = unknown("root", {a});
        formula_.require(like(a, 0) <= exact &&
                         (a < like(a, 0) || equal(product(exact, exact), a)));
        undefined = undefined || a < like(a, 0);
        break;
      default: throw std::logic_error("not a float operator");
    }
    if (isFalse(undefined)) return finite(exact);
    if (detail_ != Detail::Full) return chooseReal(undefined, arbitrary(operation), finite(exact));
    return chooseReal(undefined,
                      {formula_.fresh(formula_.realSort()), formula_.fresh(formula_.boolSort())},
                      finite(exact));
  }

  /// Z3 decides nonlinear arithmetic only where there are no functions.
  Expr unknown(const char* name, const std::vector<Expr>& operands) {
    return detail_ == Detail::Opaque ? formula_.apply(name, operands, formula_.realSort())
                                     : formula_.fresh(formula_.realSort());
  }

  Formula& formula_;
  IntegerTheory& integers_;
  Detail detail_;
  std::vector<std::pair<FloatBits, Expr>> decoded_;
};

}  // namespace

std::unique_ptr<FloatTheory> realTheory(Formula& formula, IntegerTheory& integers, Detail detail) {
  return std::make_unique<Reals>(formula, integers, detail);
}

}  // namespace clprove::solver::smt
