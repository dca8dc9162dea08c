#pragma once

#include <string>
#include <vector>

#include "solver/smt/expr.hpp"

namespace clprove::solver::smt {

/// The assertions of one query, and the names that occur in them.
class Formula {
 public:
  explicit Formula(Z3_context context) : context_(context) {}

  void require(const Expr& fact);
  [[nodiscard]] const std::vector<Expr>& facts() const { return facts_; }

  [[nodiscard]] Sort boolSort() const { return {context_, Z3_mk_bool_sort(context_)}; }
  [[nodiscard]] Sort intSort() const { return {context_, Z3_mk_int_sort(context_)}; }
  [[nodiscard]] Sort realSort() const { return {context_, Z3_mk_real_sort(context_)}; }
  [[nodiscard]] Sort bitsSort(unsigned width) const {
    return {context_, Z3_mk_bv_sort(context_, width)};
  }

  [[nodiscard]] Expr truth(bool value) const;
  [[nodiscard]] Expr bits(std::uint64_t value, unsigned width) const;
  /// Exactly the finite `value`.
  [[nodiscard]] Expr real(double value) const;
  /// The uninterpreted function of that name and signature; with no arguments, a variable.
  Expr apply(const std::string& name, const std::vector<Expr>& arguments, const Sort& result);
  Expr fresh(const Sort& sort);

  /// Whether some unknown is a mathematical integer or real.
  [[nodiscard]] bool hasArithmetic() const { return hasArithmetic_; }
  [[nodiscard]] Z3_context context() const { return context_; }

 private:
  Z3_context context_;
  std::vector<Expr> facts_;
  unsigned freshCount_ = 0;
  bool hasArithmetic_ = false;
};

}  // namespace clprove::solver::smt
