#pragma once

#include <map>
#include <string>
#include <vector>

#include "solver/smt/expr.hpp"

namespace clprove::solver::smt {

/// By the richest sort among the unknowns; each includes those before it.
enum class Logic : std::uint8_t { Boolean, Bits, Arithmetic };

/// The assertions of one query, and the names that occur in them.
class Formula {
 public:
  explicit Formula(Z3_context context) : context_(context) {}

  void require(const Expr& fact);
  /// Requires it ahead of the facts, which Z3 then need not read if it simplifies to false.
  void lead(const Expr& goal) { goals_.push_back(goal); }
  [[nodiscard]] std::vector<Expr> assertions() const;

  [[nodiscard]] Sort boolSort() const { return {context_, Z3_mk_bool_sort(context_)}; }
  [[nodiscard]] Sort intSort() const { return {context_, Z3_mk_int_sort(context_)}; }
  [[nodiscard]] Sort realSort() const { return {context_, Z3_mk_real_sort(context_)}; }
  [[nodiscard]] Sort bitsSort(unsigned width) const {
    return {context_, Z3_mk_bv_sort(context_, width)};
  }

  [[nodiscard]] Expr truth(bool value) const;
  [[nodiscard]] Expr bits(std::uint64_t value, unsigned width) const;
  /// Exactly the finite `value`.
  Expr real(double value);
  /// The uninterpreted function of that name and signature; with no arguments, a variable.
  Expr apply(const std::string& name, const std::vector<Expr>& arguments, const Sort& result);
  Expr fresh(const Sort& sort);

  [[nodiscard]] Logic logic() const { return logic_; }
  [[nodiscard]] Z3_context context() const { return context_; }

 private:
  Z3_context context_;
  std::vector<Expr> goals_;
  std::vector<Expr> facts_;
  unsigned freshCount_ = 0;
  Logic logic_ = Logic::Boolean;
  std::map<double, Expr> reals_;  ///< Parsing a large numeral takes long.
};

}  // namespace clprove::solver::smt
