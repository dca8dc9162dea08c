// Floats as a device computes them.

#include <algorithm>

#include "solver/smt/float_bits.hpp"
#include "solver/smt/theory.hpp"
#include "term/division.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::solver::smt {
namespace {

using term::Op;
using term::Rounding;
using term::Type;
using Detail = Encoding::Detail;

/// How many floats a quotient or a root may lie from the correctly rounded one. The language allows
/// 2.5 and 3 ULP of the true value, and just below a power of two floats are half an ULP apart.
constexpr std::uint64_t kAllowedSteps = 7;

class Ieee final : public FloatTheory {
 public:
  Ieee(Formula& formula, IntegerTheory& integers, Detail detail)
      : formula_(formula), integers_(integers), detail_(detail) {}

  Value constant(Type type, std::uint64_t bits) override {
    return {formula_.bits(bits, type.bits())};
  }

  Value cell(const term::Symbol& symbol, const std::string& name,
             const std::vector<Expr>& index) override {
    const Expr bits = formula_.apply(name, index, formula_.bitsSort(symbol.scalar.type.bits()));
    if (symbol.range)
      formula_.require(within({bits, symbol.scalar.type}, {symbol.range->low, symbol.range->high}));
    return {bits};
  }

  Value apply(const Operation& operation) override {
    const Expr& a = operation.a.expr;
    const Expr& b = operation.b.expr;
    const Type type = operation.node.type;
    const Type from = operation.operandType;
    switch (operation.node.op) {
      case Op::Bitcast:
        return type.isFloat() ? Value{integers_.toBits(operation.a, operation.operandType)}
                              : integers_.fromBits(a, type);
      case Op::Eq: return {equal(a, b)};
      case Op::FNeg: return {FloatBits(a, from).withSign(!topBit(a))};
      case Op::FAbs: return {FloatBits(a, from).withSign(formula_.truth(false))};
      case Op::FIsNan: return {FloatBits(a, from).isNan()};
      case Op::FEq: return {compared({a, from}).equals(compared({b, from}))};
      case Op::FLt: return {compared({a, from}).isLess(compared({b, from}))};
      case Op::FLe: return {compared({a, from}).isAtMost(compared({b, from}))};
      case Op::FMin:
      case Op::FMax: return {extreme(operation)};
      case Op::FRound: {
        const FloatBits x = operand({a, from});
        return {ite(x.isNan(), someNan(operation), x.integral(Rounding{operation.node.aux}))};
      }
      case Op::FToS:
      case Op::FToU:
      case Op::FToSSat:
      case Op::FToUSat: return integers_.fromBits(toInteger(operation), type);
      case Op::Call: return call(operation);
      default: return {detail_ == Detail::Opaque ? opaque(operation) : rounded(operation)};
    }
  }

  std::uint64_t read(const Model& model, const Value& value, Type /*type*/) override {
    std::uint64_t bits = 0;
    Z3_get_numeral_uint64(model.context(), valueIn(model, value.expr), &bits);
    return bits;
  }

 private:
  static Expr within(const FloatBits& x, term::Bounds<std::uint64_t> bounds) {
    return FloatBits(like(x.bits(), bounds.low), x.type()).isAtMost(x) &&
           x.isAtMost({like(x.bits(), bounds.high), x.type()});
  }

  /// Below double precision a device may read or write a denormal as a zero of either sign. It does
  /// so always or never at each `stage`.
  FloatBits flush(const FloatBits& x, const char* stage) {
    if (detail_ == Detail::Nominal || x.type() == term::kF64) return x;
    const Expr& bits = x.bits();
    const Expr isDenormal = isNumeral(bits) ? make(Z3_simplify, x.isDenormal()) : x.isDenormal();
    const std::string name = std::string("flushes.") + stage +
                             (x.type() == term::kBF16 ? "bf" : "") + std::to_string(widthOf(bits));
    const Expr keepsSign = formula_.apply(name + ".sign", {}, formula_.boolSort());
    const Expr negative = formula_.apply(name + ".negative", {}, formula_.boolSort());
    return {ite(isDenormal && formula_.apply(name, {}, formula_.boolSort()),
                x.zero(ite(keepsSign, x.isNegative(), negative)), bits),
            x.type()};
  }
  FloatBits operand(const FloatBits& x) { return flush(x, "operands"); }
  Expr result(const FloatBits& x) { return flush(x, "results").bits(); }
  FloatBits compared(const FloatBits& x) { return flush(x, "comparisons"); }

  /// A value that the device picks. Opaque has equal operands give equal results, which costs too
  /// much beside real arithmetic.
  Expr picked(const Operation& operation, const Sort& sort) {
    return detail_ == Detail::Opaque ? formula_.apply(operation.name(), operation.operands(), sort)
                                     : formula_.fresh(sort);
  }

  Expr someNan(const Operation& operation) {
    const FloatBits any(picked(operation, formula_.bitsSort(operation.node.type.bits())),
                        operation.node.type);
    return detail_ == Detail::Nominal ? any.quietNan()
                                      : ite(any.isNan(), any.bits(), any.quietNan());
  }

  Expr extreme(const Operation& operation) {
    const Type type = operation.node.type;
    const FloatBits a = operand({operation.a.expr, type});
    const FloatBits b = operand({operation.b.expr, type});
    const FloatBits& low = operation.node.op == Op::FMin ? a : b;
    const FloatBits& high = operation.node.op == Op::FMin ? b : a;
    const Expr takesA = b.isNan() || low.isLess(high) ||
                        (a.isZero() && b.isZero() && picked(operation, formula_.boolSort()));
    return ite(a.isNan() && b.isNan(), someNan(operation),
               result({ite(takesA, a.bits(), b.bits()), type}));
  }

  Expr toInteger(const Operation& operation) {
    const Op op = operation.node.op;
    const term::Scalar to{operation.node.type, op == Op::FToS || op == Op::FToSSat};
    const unsigned width = to.type.bits();
    const FloatBits x(operation.a.expr, operation.operandType);
    const std::uint64_t largest = to.type.mask() >> (to.isSigned ? 1 : 0);
    const Expr clamped = ite(x.isNan(), formula_.bits(0, width),
                             ite(x.isNegative(), formula_.bits(to.type.mask() - largest, width),
                                 formula_.bits(largest, width)));
    const bool saturates = op == Op::FToSSat || op == Op::FToUSat || detail_ == Detail::Nominal;
    return ite(x.fits(to), x.truncated(width),
               saturates ? clamped : picked(operation, formula_.bitsSort(width)));
  }

  Value call(const Operation& operation) {
    const auto function = term::Function{operation.node.aux};
    const Type type = operation.node.type;
    const bool isNominallyFirst =
        function == term::Function::Imprecise || function == term::Function::Unspecified;
    if (isNominallyFirst && detail_ == Detail::Nominal) return operation.a;
    if (!type.isFloat())
      return integers_.uninterpreted(operation.name(), operation.operands(), type);
    const Expr bits =
        formula_.apply(operation.name(), operation.operands(), formula_.bitsSort(type.bits()));
    for (const auto& fact : term::ieeeFacts(function, type)) {
      Expr applies = within({operation.a.expr, type}, fact.first);
      if (fact.second) applies = applies && within({operation.b.expr, type}, *fact.second);
      formula_.require(implies(applies, within({bits, type}, fact.result)));
    }
    if (operation.node.c == term::kNone && operation.store.isConstant(operation.node.a) &&
        (operation.node.b == term::kNone || operation.store.isConstant(operation.node.b))) {
      const std::uint64_t second =
          operation.node.b == term::kNone ? 0 : operation.store.immediate(operation.node.b);
      if (const auto bounds = term::ieeeEnclosure(
              function, type, operation.store.immediate(operation.node.a), second))
        formula_.require(within({bits, type}, *bounds));
    }
    return {bits};
  }

  Expr opaque(const Operation& operation) {
    const Sort sort = formula_.bitsSort(operation.node.type.bits());
    std::vector<Expr> operands = operation.operands();
    const FloatBits x(formula_.apply(operation.name(), operands, sort), operation.node.type);
    if (operation.node.op == Op::FAdd || operation.node.op == Op::FMul) {
      const FloatBits swapped(formula_.apply(operation.name(), {operands[1], operands[0]}, sort),
                              x.type());
      formula_.require(equal(x.bits(), swapped.bits()) || (x.isNan() && swapped.isNan()));
    }
    return x.bits();
  }

  Sort floatSort(Type type) {
    const unsigned fraction = term::fractionBits(type);
    return {formula_.context(),
            Z3_mk_fpa_sort(formula_.context(), type.bits() - 1 - fraction, fraction + 1)};
  }
  Expr decode(const FloatBits& x) {
    return make(Z3_mk_fpa_to_fp_bv, x.bits(), floatSort(x.type()));
  }
  /// The theory has one NaN, so this gives any payload.
  FloatBits encode(const Expr& number, Type type) {
    FloatBits x(formula_.fresh(formula_.bitsSort(type.bits())), type);
    formula_.require(equal(decode(x), number));
    if (detail_ == Detail::Nominal)
      formula_.require(!x.isNan() ||
                       equal(x.magnitude(), FloatBits(x.quietNan(), type).magnitude()));
    return x;
  }
  Expr mode(Rounding rounding) {
    Z3_context context = formula_.context();
    switch (rounding) {
      case Rounding::TowardZero: return {context, Z3_mk_fpa_rtz(context)};
      case Rounding::Up: return {context, Z3_mk_fpa_rtp(context)};
      case Rounding::Down: return {context, Z3_mk_fpa_rtn(context)};
      case Rounding::NearestAway: return {context, Z3_mk_fpa_rna(context)};
      default: return {context, Z3_mk_fpa_rne(context)};
    }
  }

  /// Does without the `fma` of Z3, which later releases corrected: it adds in a format that holds
  /// the product exactly, rounds that sum either way and then to nearest; one of the two is the
  /// fused result.
  FloatBits fused(const Expr& a, const Expr& b, const Expr& c, Type type) {
    const unsigned fraction = term::fractionBits(type);
    const Sort wide(
        formula_.context(),
        Z3_mk_fpa_sort(formula_.context(), type.bits() - fraction + 1, 2 * fraction + 2));
    const Expr even = mode(Rounding::NearestEven);
    const auto widen = [&](const Expr& x) { return make(Z3_mk_fpa_to_fp_float, even, x, wide); };
    const Expr direction =
        detail_ == Detail::Nominal
            ? even
            : ite(formula_.fresh(formula_.boolSort()), mode(Rounding::Up), mode(Rounding::Down));
    const Expr sum =
        make(Z3_mk_fpa_add, direction, make(Z3_mk_fpa_mul, even, widen(a), widen(b)), widen(c));
    return encode(make(Z3_mk_fpa_to_fp_float, even, sum, floatSort(type)), type);
  }

  /// Any value within the allowed error of a correctly rounded one. Operands that are zero or not
  /// finite have prescribed results.
  FloatBits approximate(const Operation& operation, const FloatBits& x) {
    const Type type = x.type();
    if (detail_ == Detail::Nominal || term::dividesCorrectly(type, operation.node.aux)) return x;
    Expr prescribed = x.isNan();
    for (const Expr& bits : operation.operands())
      prescribed =
          prescribed || operand({bits, type}).isZero() || !FloatBits(bits, type).isFinite();
    const Expr error = formula_.fresh(formula_.bitsSort(4));
    const Expr steps = like(x.magnitude(), kAllowedSteps);
    formula_.require(error <= like(error, 2 * kAllowedSteps));
    const Expr raised = x.magnitude() + resize(error, widthOf(steps));
    const FloatBits near(resize(raised - steps, type.bits()), type);
    return {
        ite(prescribed || raised < steps || near.isNan(), x.bits(), near.withSign(x.isNegative())),
        type};
  }

  Expr rounded(const Operation& operation) {
    const Op op = operation.node.op;
    const Type type = operation.node.type;
    const Expr even = mode(Rounding::NearestEven);
    if (op == Op::SToF || op == Op::UToF) {
      // Z3's conversion wants room for the significand and the exponent.
      const Expr bits = resize(integers_.toBits(operation.a, operation.operandType),
                               std::max(32U, operation.operandType.bits()), op == Op::SToF);
      return encode(make(op == Op::SToF ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned,
                         mode(Rounding{operation.node.aux}), bits, floatSort(type)),
                    type)
          .bits();
    }
    std::vector<Expr> x;
    for (const Expr& bits : operation.operands())
      x.push_back(decode(operand({bits, operation.operandType})));
    const auto nearest = [&](auto maker, const auto&... operands) {
      return encode(make(maker, even, operands...), type);
    };
    switch (op) {
      case Op::FAdd: return result(nearest(Z3_mk_fpa_add, x[0], x[1]));
      case Op::FSub: return result(nearest(Z3_mk_fpa_sub, x[0], x[1]));
      case Op::FMul: return result(nearest(Z3_mk_fpa_mul, x[0], x[1]));
      case Op::FDiv: return result(approximate(operation, nearest(Z3_mk_fpa_div, x[0], x[1])));
      case Op::FSqrt: return approximate(operation, nearest(Z3_mk_fpa_sqrt, x[0])).bits();
      case Op::Fma: return result(fused(x[0], x[1], x[2], type));
      case Op::FMulAdd: {
        const Expr product = decode(operand({result(nearest(Z3_mk_fpa_mul, x[0], x[1])), type}));
        Expr twice = result(nearest(Z3_mk_fpa_add, product, x[2]));
        if (detail_ == Detail::Nominal) return twice;
        return ite(formula_.fresh(formula_.boolSort()), twice,
                   result(fused(x[0], x[1], x[2], type)));
      }
      case Op::FToF:
        return result(encode(
            make(Z3_mk_fpa_to_fp_float, mode(Rounding{operation.node.aux}), x[0], floatSort(type)),
            type));
      default: throw std::logic_error("not a float operator");
    }
  }

  Formula& formula_;
  IntegerTheory& integers_;
  Detail detail_;
};

}  // namespace

std::unique_ptr<FloatTheory> ieeeTheory(Formula& formula, IntegerTheory& integers, Detail detail) {
  return std::make_unique<Ieee>(formula, integers, detail);
}

}  // namespace clprove::solver::smt
