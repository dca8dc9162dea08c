// Integers as bit-vectors.

#include <bit>
#include <cmath>

#include "solver/smt/theory.hpp"

namespace clprove::solver::smt {
namespace {

using term::Op;
using term::Type;

Expr populationCount(const Expr& a) {
  const unsigned width = widthOf(a);
  const unsigned countWidth = std::bit_width(width);
  Expr count = resize(extract(a, 0, 1), countWidth);
  for (unsigned i = 1; i < width; ++i) count = count + resize(extract(a, i, 1), countWidth);
  return resize(count, width);
}

Expr zerosBeforeFirstOne(const Expr& a, bool fromTop) {
  const unsigned width = widthOf(a);
  Expr count = like(a, width);
  for (unsigned i = width; i-- > 0;)
    count = ite(bit(a, fromTop ? width - 1 - i : i), like(a, i), count);
  return count;
}

Expr wideProduct(const Expr& a, const Expr& b, bool isSigned) {
  const unsigned width = 2 * widthOf(a);
  return resize(a, width, isSigned) * resize(b, width, isSigned);
}

Expr productOverflows(const Expr& a, const Expr& b) {
  const Expr product = wideProduct(a, b, true);
  return !equal(product, resize(resize(product, widthOf(a)), widthOf(product), true));
}

class Bits final : public IntegerTheory {
 public:
  Bits(Formula& formula, Encoding::Detail detail) : formula_(formula), detail_(detail) {}

  Value constant(Type type, std::uint64_t bits) override {
    return {formula_.bits(bits, type.bits())};
  }

  /// A ranged cell gets only the bits that its range needs.
  Value cell(const term::Symbol& symbol, const std::string& name,
             const std::vector<Expr>& index) override {
    const Type type = symbol.scalar.type;
    if (!symbol.range) return uninterpreted(name, index, type);
    const std::uint64_t span = (symbol.range->high - symbol.range->low) & type.mask();
    const Expr offset = formula_.apply(name, index, formula_.bitsSort(std::bit_width(span | 1)));
    formula_.require(offset <= like(offset, span));
    if (symbol.range->low == 0) return {resize(offset, type.bits())};
    return {resize(offset, type.bits()) + formula_.bits(symbol.range->low, type.bits())};
  }

  Value apply(const Operation& operation) override {
    if (detail_ == Encoding::Detail::Opaque && isCostly(operation)) return {opaque(operation)};
    return {exact(operation.node, operation.a.expr, operation.b.expr)};
  }

  std::uint64_t read(const Model& model, const Value& value, Type /*type*/) override {
    std::uint64_t bits = 0;
    Z3_get_numeral_uint64(model.context(), valueIn(model, value.expr), &bits);
    return bits;
  }

  Value fromTruth(const Expr& condition) override {
    return {ite(condition, formula_.bits(1, 1), formula_.bits(0, 1))};
  }
  Expr canonical(const Value& value, Type /*type*/) override { return value.expr; }
  Value uninterpreted(const std::string& name, const std::vector<Expr>& arguments,
                      Type type) override {
    return {formula_.apply(name, arguments, formula_.bitsSort(type.bits()))};
  }
  Expr toBits(const Value& value, Type /*type*/) override { return value.expr; }
  Value fromBits(const Expr& bits, Type /*type*/) override { return {bits}; }

  Expr toReal(const Value& value, term::Scalar scalar) override {
    const unsigned width = scalar.type.bits();
    Expr sum = formula_.real(0);
    for (unsigned i = 0; i < width; ++i) {
      const double weight = std::ldexp(scalar.isSigned && i == width - 1 ? -1 : 1, i);
      sum = sum + ite(bit(value.expr, i), formula_.real(weight), formula_.real(0));
    }
    return sum;
  }

 private:
  static bool isCostly(const Operation& operation) {
    switch (operation.node.op) {
      case Op::Mul:
      case Op::UMulHigh:
      case Op::SMulHigh:
      case Op::UDiv:
      case Op::SDiv:
      case Op::URem:
      case Op::SRem: return !operation.store.isConstant(operation.node.b);
      default: return false;
    }
  }

  Expr opaque(const Operation& operation) {
    const Expr& a = operation.a.expr;
    const Expr& b = operation.b.expr;
    const Op op = operation.node.op;
    Expr result = formula_.apply(operation.name(), {a, b}, sortOf(a));
    if (term::info(op).commutative) {
      formula_.require(equal(result, formula_.apply(operation.name(), {b, a}, sortOf(a))));
      formula_.require(implies(isZero(a) || isZero(b), isZero(result)));
    } else if (op == Op::URem) {
      formula_.require(result <= a && (isZero(b) || result < b));
    } else if (op == Op::UDiv) {
      formula_.require(isZero(b) || result <= a);
    } else {
      formula_.require(topBit(a) || topBit(b) || isZero(b) ||
                       (op == Op::SRem ? result < b : result <= a));
    }
    return result;
  }

  static Expr exact(const term::Node& node, const Expr& a, const Expr& b) {
    const unsigned width = node.type.bits();
    switch (node.op) {
      case Op::Add: return a + b;
      case Op::Sub: return a - b;
      case Op::Mul: return a * b;
      case Op::UDiv: return make(Z3_mk_bvudiv, a, b);
      case Op::SDiv: return make(Z3_mk_bvsdiv, a, b);
      case Op::URem: return make(Z3_mk_bvurem, a, b);
      case Op::SRem: return make(Z3_mk_bvsrem, a, b);
      case Op::And: return a & b;
      case Op::Or: return a | b;
      case Op::Xor: return make(Z3_mk_bvxor, a, b);
      case Op::Not: return make(Z3_mk_bvnot, a);
      case Op::Shl: return make(Z3_mk_bvshl, a, b);
      case Op::LShr: return make(Z3_mk_bvlshr, a, b);
      case Op::AShr: return make(Z3_mk_bvashr, a, b);
      case Op::UMin: return ite(a < b, a, b);
      case Op::UMax: return ite(a < b, b, a);
      case Op::SMin: return ite(make(Z3_mk_bvslt, a, b), a, b);
      case Op::SMax: return ite(make(Z3_mk_bvslt, a, b), b, a);
      case Op::UMulHigh: return extract(wideProduct(a, b, false), width, width);
      case Op::SMulHigh: return extract(wideProduct(a, b, true), width, width);
      case Op::PopCount: return populationCount(a);
      case Op::LeadingZeros: return zerosBeforeFirstOne(a, true);
      case Op::TrailingZeros: return zerosBeforeFirstOne(a, false);
      case Op::Eq: return equal(a, b);
      case Op::Ult: return a < b;
      case Op::Slt: return make(Z3_mk_bvslt, a, b);
      case Op::SAddOverflows:
        return equal(topBit(a), topBit(b)) && !equal(topBit(a), topBit(a + b));
      case Op::SSubOverflows:
        return !equal(topBit(a), topBit(b)) && !equal(topBit(a), topBit(a - b));
      case Op::SMulOverflows: return productOverflows(a, b);
      case Op::ZExt: return resize(a, width);
      case Op::SExt: return resize(a, width, true);
      case Op::Extract: return extract(a, node.aux, width);
      case Op::Concat: return make(Z3_mk_concat, a, b);
      default: throw std::logic_error("not an integer operator");
    }
  }

  Formula& formula_;
  Encoding::Detail detail_;
};

}  // namespace

std::unique_ptr<IntegerTheory> bitsTheory(Formula& formula, Encoding::Detail detail) {
  return std::make_unique<Bits>(formula, detail);
}

}  // namespace clprove::solver::smt
