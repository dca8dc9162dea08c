#include "solver/smt/expr.hpp"

#include <array>

namespace clprove::solver::smt {
namespace {

Z3_sort_kind kindOf(const Expr& a) {
  return Z3_get_sort_kind(a.context(), Z3_get_sort(a.context(), a));
}

bool isBits(const Expr& a) { return kindOf(a) == Z3_BV_SORT; }

template <typename Maker>
Expr makeOfPair(Maker maker, const Expr& a, const Expr& b) {
  const std::array<Z3_ast, 2> operands{a, b};
  return {a.context(), maker(a.context(), 2, operands.data())};
}

}  // namespace

Sort sortOf(const Expr& expr) { return {expr.context(), Z3_get_sort(expr.context(), expr)}; }
bool isBoolean(const Expr& expr) { return kindOf(expr) == Z3_BOOL_SORT; }
bool isTrue(const Expr& expr) { return Z3_get_bool_value(expr.context(), expr) == Z3_L_TRUE; }
bool isFalse(const Expr& expr) { return Z3_get_bool_value(expr.context(), expr) == Z3_L_FALSE; }
bool isNumeral(const Expr& expr) { return Z3_is_numeral_ast(expr.context(), expr); }

Expr valueIn(const Model& model, const Expr& expr) {
  Z3_ast value = nullptr;
  Z3_model_eval(expr.context(), model, expr, true, &value);
  return {expr.context(), value};
}

Expr operator!(const Expr& a) {
  if (isTrue(a)) return {a.context(), Z3_mk_false(a.context())};
  if (isFalse(a)) return {a.context(), Z3_mk_true(a.context())};
  return make(Z3_mk_not, a);
}

Expr operator&&(const Expr& a, const Expr& b) {
  if (isFalse(a) || isTrue(b)) return a;
  if (isFalse(b) || isTrue(a)) return b;
  return makeOfPair(Z3_mk_and, a, b);
}

Expr operator||(const Expr& a, const Expr& b) {
  if (isTrue(a) || isFalse(b)) return a;
  if (isTrue(b) || isFalse(a)) return b;
  return makeOfPair(Z3_mk_or, a, b);
}

Expr implies(const Expr& a, const Expr& b) { return !a || b; }

Expr ite(const Expr& condition, const Expr& a, const Expr& b) {
  if (isTrue(condition) || Z3_is_eq_ast(a.context(), a, b)) return a;
  if (isFalse(condition)) return b;
  return make(Z3_mk_ite, condition, a, b);
}

Expr equal(const Expr& a, const Expr& b) { return make(Z3_mk_eq, a, b); }

Expr operator+(const Expr& a, const Expr& b) {
  return isBits(a) ? make(Z3_mk_bvadd, a, b) : makeOfPair(Z3_mk_add, a, b);
}

Expr operator-(const Expr& a, const Expr& b) {
  return isBits(a) ? make(Z3_mk_bvsub, a, b) : makeOfPair(Z3_mk_sub, a, b);
}

Expr operator-(const Expr& a) { return make(isBits(a) ? Z3_mk_bvneg : Z3_mk_unary_minus, a); }

Expr operator*(const Expr& a, const Expr& b) {
  return isBits(a) ? make(Z3_mk_bvmul, a, b) : makeOfPair(Z3_mk_mul, a, b);
}

Expr operator<(const Expr& a, const Expr& b) {
  return make(isBits(a) ? Z3_mk_bvult : Z3_mk_lt, a, b);
}

Expr operator<=(const Expr& a, const Expr& b) {
  return make(isBits(a) ? Z3_mk_bvule : Z3_mk_le, a, b);
}

Expr like(const Expr& model, std::uint64_t value) {
  return {model.context(), Z3_mk_unsigned_int64(model.context(), value, sortOf(model))};
}

Expr isZero(const Expr& a) { return equal(a, like(a, 0)); }
Expr magnitude(const Expr& a) { return ite(a < like(a, 0), -a, a); }

unsigned widthOf(const Expr& a) { return Z3_get_bv_sort_size(a.context(), sortOf(a)); }
Expr operator&(const Expr& a, const Expr& b) { return make(Z3_mk_bvand, a, b); }
Expr operator|(const Expr& a, const Expr& b) { return make(Z3_mk_bvor, a, b); }

Expr extract(const Expr& a, unsigned from, unsigned count) {
  return {a.context(), Z3_mk_extract(a.context(), from + count - 1, from, a)};
}

Expr bit(const Expr& a, unsigned position) { return !isZero(extract(a, position, 1)); }
Expr topBit(const Expr& a) { return bit(a, widthOf(a) - 1); }

Expr resize(const Expr& a, unsigned width, bool isSigned) {
  const unsigned from = widthOf(a);
  if (width == from) return a;
  if (width < from) return extract(a, 0, width);
  return {a.context(), (isSigned ? Z3_mk_sign_ext : Z3_mk_zero_ext)(a.context(), width - from, a)};
}

}  // namespace clprove::solver::smt
