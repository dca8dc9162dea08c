// Integers as bounded mathematical integers. A value is only congruent to its term, and is wrapped
// when an operator needs it as signed or unsigned; where the bounds show no wrap that is free.

#include <algorithm>
#include <bit>
#include <optional>

#include "solver/smt/theory.hpp"

namespace clprove::solver::smt {
namespace {

using term::Op;
using term::Type;

constexpr Wide power(unsigned exponent) { return Wide{1} << exponent; }
constexpr Wide absolute(Wide value) { return value < 0 ? -value : value; }
constexpr Wide floorDivide(Wide a, Wide b) { return a / b - (a % b < 0 ? 1 : 0); }
Wide extent(const Value& value) { return std::max(absolute(value.low), absolute(value.high)); }
Value bounded(const Expr& expr, Wide low, Wide high) { return {expr, {}, low, high}; }

std::string decimal(Wide value) {
  std::string digits;
  for (Wide rest = absolute(value); rest != 0 || digits.empty(); rest /= 10)
    digits.insert(digits.begin(), static_cast<char>('0' + rest % 10));
  return value < 0 ? '-' + digits : digits;
}

class Numbers final : public IntegerTheory {
 public:
  Numbers(Formula& formula, Encoding::Detail detail) : formula_(formula), detail_(detail) {}

  Value constant(Type type, std::uint64_t bits) override {
    return exactly(term::signExtend(bits, type.bits()));
  }

  Value cell(const term::Symbol& symbol, const std::string& name,
             const std::vector<Expr>& index) override {
    const unsigned width = symbol.scalar.type.bits();
    const bool isSigned = symbol.scalar.isSigned;
    const auto decode = [&](std::uint64_t bits) {
      return isSigned ? Wide{term::signExtend(bits, width)} : Wide{bits};
    };
    const Expr expr = formula_.apply(name, index, formula_.intSort());
    if (symbol.range) return confine(expr, decode(symbol.range->low), decode(symbol.range->high));
    const Wide low = isSigned ? -power(width - 1) : 0;
    return confine(expr, low, low + power(width) - 1);
  }

  Value apply(const Operation& operation) override {
    const std::optional<Value> result = interpret(operation);
    if (!result) return bitwise(operation);
    // Keeps sums of bounds far from the limits of Wide.
    return extent(*result) > power(100) ? wrap(*result, operation.node.type, true) : *result;
  }

  std::uint64_t read(const Model& model, const Value& value, Type type) override {
    std::uint64_t bits = 0;
    Z3_get_numeral_uint64(model.context(), valueIn(model, wrap(value, type, false).expr), &bits);
    return bits;
  }

  Value fromTruth(const Expr& condition) override {
    return bounded(ite(condition, number(1), number(0)), 0, 1);
  }
  Expr canonical(const Value& value, Type type) override { return wrap(value, type, true).expr; }
  Value uninterpreted(const std::string& name, const std::vector<Expr>& arguments,
                      Type type) override {
    const Wide half = power(type.bits() - 1);
    return confine(formula_.apply(name, arguments, formula_.intSort()), -half, half - 1);
  }
  Expr toBits(const Value& value, Type type) override {
    const Expr signedValue = canonical(value, type);
    Expr bits = formula_.apply("bits." + std::to_string(type.bits()), {signedValue},
                               formula_.bitsSort(type.bits()));
    formula_.require(equal(fromBits(bits, type).expr, signedValue));
    return bits;
  }
  Value fromBits(const Expr& bits, Type type) override {
    Value value = uninterpreted("number." + std::to_string(type.bits()), {bits}, type);
    formula_.require(equal(topBit(bits), value.expr < number(0)));
    formula_.require(equal(isZero(bits), isZero(value.expr)));
    return value;
  }
  Expr toReal(const Value& value, term::Scalar scalar) override {
    return make(Z3_mk_int2real, wrap(value, scalar.type, scalar.isSigned).expr);
  }

 private:
  Expr number(Wide value) {
    Z3_context context = formula_.context();
    return {context, Z3_mk_numeral(context, decimal(value).c_str(), formula_.intSort())};
  }
  Value exactly(Wide value) { return bounded(number(value), value, value); }
  Value confine(const Expr& expr, Wide low, Wide high) {
    formula_.require(number(low) <= expr && expr <= number(high));
    return bounded(expr, low, high);
  }

  /// The congruent value in [start, start + modulus).
  Value reduce(const Value& value, Wide start, Wide modulus) {
    const Wide first = floorDivide(value.low - start, modulus);
    const Wide last = floorDivide(value.high - start, modulus);
    if (first == 0 && last == 0) return value;
    const Wide shift = first * modulus;
    if (value.low == value.high) return exactly(value.low - shift);
    const Expr shifted = value.expr - number(shift);
    if (first == last) return bounded(shifted, value.low - shift, value.high - shift);
    const Expr reduced =
        last == first + 1
            ? ite(shifted < number(start + modulus), shifted, shifted - number(modulus))
            : make(Z3_mk_mod, value.expr - number(start), number(modulus)) + number(start);
    return bounded(reduced, start, start + modulus - 1);
  }
  Value wrap(const Value& value, Type type, bool isSigned) {
    return reduce(value, isSigned ? -power(type.bits() - 1) : 0, power(type.bits()));
  }
  Value shiftRight(const Value& value, unsigned count) {
    if (count == 0) return value;
    return bounded(make(Z3_mk_div, value.expr, number(power(count))), value.low >> count,
                   value.high >> count);
  }
  static Value add(const Value& a, const Value& b) {
    return bounded(a.expr + b.expr, a.low + b.low, a.high + b.high);
  }
  static Value subtract(const Value& a, const Value& b) {
    return bounded(a.expr - b.expr, a.low - b.high, a.high - b.low);
  }

  /// The product of the extents must fit in Wide.
  Value multiply(const Value& a, const Value& b) {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    if (detail_ != Encoding::Detail::Opaque || a.low == a.high || b.low == b.high)
      return bounded(a.expr * b.expr, low, high);
    const Expr product = formula_.apply("times", {a.expr, b.expr}, formula_.intSort());
    formula_.require(equal(product, formula_.apply("times", {b.expr, a.expr}, formula_.intSort())));
    formula_.require(equal(isZero(a.expr) || isZero(b.expr), isZero(product)));
    return confine(product, low, high);
  }
  Value multiplyModular(const Value& a, const Value& b, Type type) {
    const auto small = [&](const Value& v) {
      return extent(v) > power(63) ? wrap(v, type, true) : v;
    };
    return multiply(small(a), small(b));
  }

  /// Division toward zero, by its defining equation, with SMT-LIB's values for a zero divisor.
  Value divide(const Operation& operation, bool isSigned, bool wantsQuotient) {
    const Value a = wrap(operation.a, operation.operandType, isSigned);
    const Value b = wrap(operation.b, operation.operandType, isSigned);
    const bool natural = a.low >= 0 && b.low >= 0;
    const auto part = [&](const char* name) {
      return formula_.apply(name, {a.expr, b.expr}, formula_.intSort());
    };
    const Wide most = extent(a) / std::max<Wide>(b.low, 1);
    const Expr quotient = part("quotient");
    const Expr remainder = part("remainder");
    const Expr zero = number(0);
    const Expr byZero = b.low > 0 || b.high < 0 ? formula_.truth(false) : isZero(b.expr);
    const Expr size = b.low >= 0 ? b.expr : magnitude(b.expr);
    Expr definition =
        ite(a.low >= 0 ? formula_.truth(true) : zero <= a.expr,
            zero <= remainder && remainder < size, remainder <= zero && -size < remainder);
    if (detail_ != Encoding::Detail::Opaque || b.low == b.high)
      definition = definition && equal(a.expr, quotient * b.expr + remainder);
    formula_.require(ite(byZero, isZero(quotient) && equal(remainder, a.expr), definition));
    if (!wantsQuotient) {
      const Wide limit = isFalse(byZero) ? extent(b) - 1 : extent(a);
      return confine(remainder, std::clamp<Wide>(a.low, -limit, 0),
                     std::clamp<Wide>(a.high, 0, limit));
    }
    Value result = confine(quotient, natural ? 0 : -most, most);
    if (isFalse(byZero)) return result;
    return bounded(ite(byZero, ite(a.expr < zero, number(1), number(-1)), quotient),
                   std::min<Wide>(result.low, -1), std::max<Wide>(result.high, 1));
  }

  Value extreme(const Operation& operation, bool isSigned, bool isMax) {
    const Value a = wrap(operation.a, operation.operandType, isSigned);
    const Value b = wrap(operation.b, operation.operandType, isSigned);
    if (isMax)
      return bounded(ite(a.expr < b.expr, b.expr, a.expr), std::max(a.low, b.low),
                     std::max(a.high, b.high));
    return bounded(ite(a.expr < b.expr, a.expr, b.expr), std::min(a.low, b.low),
                   std::min(a.high, b.high));
  }

  Expr same(const Value& a, const Value& b, Type type) {
    if (extent(subtract(a, b)) < power(type.bits())) return equal(a.expr, b.expr);
    const bool isSigned = (a.low < 0 && a.low != a.high) || (b.low < 0 && b.low != b.high);
    return equal(wrap(a, type, isSigned).expr, wrap(b, type, isSigned).expr);
  }

  Value overflows(const Value& exact, Type type) {
    const Wide half = power(type.bits() - 1);
    return {exact.expr < number(-half) || number(half) <= exact.expr};
  }

  /// `a & mask`, if the mask is one run of ones.
  std::optional<Value> field(const Value& a, std::uint64_t mask) {
    if (mask == 0) return exactly(0);
    const unsigned from = std::countr_zero(mask);
    const unsigned count = std::countr_one(mask >> from);
    if (static_cast<int>(count) != std::popcount(mask)) return std::nullopt;
    return multiply(shiftRight(reduce(a, 0, power(from + count)), from), exactly(power(from)));
  }

  std::optional<Value> withConstant(const Operation& operation) {
    if (!operation.store.isConstant(operation.node.b)) return std::nullopt;
    const std::uint64_t bits = operation.store.immediate(operation.node.b);
    const Type type = operation.node.type;
    const unsigned count = std::min<std::uint64_t>(bits, type.bits());
    const Value& a = operation.a;
    const Op op = operation.node.op;
    if (op == Op::LShr || op == Op::AShr) return shiftRight(wrap(a, type, op == Op::AShr), count);
    if (op == Op::Shl)
      return count == type.bits() ? exactly(0) : multiplyModular(a, exactly(power(count)), type);
    std::optional<Value> common = field(a, bits);
    if (!common || op == Op::And) return common;
    const Value either = subtract(add(a, operation.b), *common);
    return op == Op::Or ? either : subtract(either, *common);
  }

  std::optional<Value> interpret(const Operation& operation) {
    const Value& a = operation.a;
    const Value& b = operation.b;
    const Type type = operation.operandType;
    const auto asSigned = [&](const Value& v) { return wrap(v, type, true); };
    const auto asUnsigned = [&](const Value& v) { return wrap(v, type, false); };
    switch (operation.node.op) {
      case Op::Add: return add(a, b);
      case Op::Sub: return subtract(a, b);
      case Op::Not: return subtract(exactly(-1), a);
      case Op::Mul: return multiplyModular(a, b, type);
      case Op::UDiv: return divide(operation, false, true);
      case Op::SDiv: return divide(operation, true, true);
      case Op::URem: return divide(operation, false, false);
      case Op::SRem: return divide(operation, true, false);
      case Op::And:
      case Op::Or:
      case Op::Xor:
      case Op::Shl:
      case Op::LShr:
      case Op::AShr: return withConstant(operation);
      case Op::UMin: return extreme(operation, false, false);
      case Op::UMax: return extreme(operation, false, true);
      case Op::SMin: return extreme(operation, true, false);
      case Op::SMax: return extreme(operation, true, true);
      case Op::SMulHigh: return shiftRight(multiply(asSigned(a), asSigned(b)), type.bits());
      case Op::UMulHigh:
        if (type.bits() == 64) return std::nullopt;
        return shiftRight(multiply(asUnsigned(a), asUnsigned(b)), type.bits());
      case Op::Eq: return Value{same(a, b, type)};
      case Op::Ult: return Value{asUnsigned(a).expr < asUnsigned(b).expr};
      case Op::Slt: return Value{asSigned(a).expr < asSigned(b).expr};
      case Op::SAddOverflows: return overflows(add(asSigned(a), asSigned(b)), type);
      case Op::SSubOverflows: return overflows(subtract(asSigned(a), asSigned(b)), type);
      case Op::SMulOverflows: return overflows(multiply(asSigned(a), asSigned(b)), type);
      case Op::ZExt: return asUnsigned(a);
      case Op::SExt: return asSigned(a);
      case Op::Extract: return shiftRight(a, operation.node.aux);
      case Op::Concat: {
        const Type lowType = operation.store.type(operation.node.b);
        return add(multiply(asUnsigned(a), exactly(power(lowType.bits()))),
                   wrap(b, lowType, false));
      }
      default: return std::nullopt;
    }
  }

  /// What has no arithmetic meaning is uninterpreted, within the bounds that are easy to see.
  Value bitwise(const Operation& operation) {
    const Type type = operation.operandType;
    const Value a = wrap(operation.a, type, false);
    if (operation.b.expr.empty())
      return confine(formula_.apply(operation.name(), {a.expr}, formula_.intSort()), 0,
                     type.bits());
    const Value b = wrap(operation.b, type, false);
    const Expr result = formula_.apply(operation.name(), {a.expr, b.expr}, formula_.intSort());
    switch (operation.node.op) {
      case Op::And:
        formula_.require(result <= a.expr && result <= b.expr);
        return confine(result, 0, std::min(a.high, b.high));
      case Op::LShr: formula_.require(result <= a.expr); return confine(result, 0, a.high);
      case Op::Or:
      case Op::Xor:
        formula_.require(result <= a.expr + b.expr);
        return confine(result, 0,
                       power(std::bit_width(static_cast<std::uint64_t>(a.high | b.high))) - 1);
      default: return confine(result, 0, type.mask());
    }
  }

  Formula& formula_;
  Encoding::Detail detail_;
};

}  // namespace

std::unique_ptr<IntegerTheory> numbersTheory(Formula& formula, Encoding::Detail detail) {
  return std::make_unique<Numbers>(formula, detail);
}

}  // namespace clprove::solver::smt
