#include "solver/smt/formula.hpp"

#include <gmpxx.h>

#include <algorithm>

namespace clprove::solver::smt {

void Formula::require(const Expr& fact) {
  if (!isTrue(fact)) facts_.push_back(fact);
}

std::vector<Expr> Formula::assertions() const {
  std::vector<Expr> all = goals_;
  all.insert(all.end(), facts_.begin(), facts_.end());
  return all;
}

Expr Formula::truth(bool value) const {
  return {context_, value ? Z3_mk_true(context_) : Z3_mk_false(context_)};
}

Expr Formula::bits(std::uint64_t value, unsigned width) const {
  return {context_, Z3_mk_unsigned_int64(context_, value, bitsSort(width))};
}

Expr Formula::real(double value) {
  Expr& numeral = reals_[value];
  if (numeral.empty())
    numeral = {context_, Z3_mk_numeral(context_, mpq_class(value).get_str().c_str(), realSort())};
  return numeral;
}

Expr Formula::apply(const std::string& name, const std::vector<Expr>& arguments,
                    const Sort& result) {
  const std::vector<Z3_ast> operands(arguments.begin(), arguments.end());
  std::vector<Z3_sort> domain;
  domain.reserve(operands.size());
  for (Z3_ast operand : operands) domain.push_back(Z3_get_sort(context_, operand));
  const Z3_sort_kind kind = Z3_get_sort_kind(context_, result);
  if (kind != Z3_BOOL_SORT || !operands.empty())
    logic_ = std::max(
        logic_, kind == Z3_INT_SORT || kind == Z3_REAL_SORT ? Logic::Arithmetic : Logic::Bits);
  Z3_func_decl function = Z3_mk_func_decl(context_, Z3_mk_string_symbol(context_, name.c_str()),
                                          domain.size(), domain.data(), result);
  const Expr owner(context_, Z3_func_decl_to_ast(context_, function));
  return {context_, Z3_mk_app(context_, function, operands.size(), operands.data())};
}

Expr Formula::fresh(const Sort& sort) {
  return apply("any." + std::to_string(freshCount_++), {}, sort);
}

}  // namespace clprove::solver::smt
