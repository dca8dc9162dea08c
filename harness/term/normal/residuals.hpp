#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "term/normal/exporter.hpp"

namespace clprove::term::normal {

/// Cuts an equation between normal forms that differ into small ones that imply it. The sum of
/// f(x[i]) equals the sum of g(x[i]) if f(x[i]) equals g(x[i]) for each i, and a solver can show
/// that where it cannot show the whole.
class Residuals {
 public:
  Residuals(Store& store, Algebra& algebra, Exporter& exporter)
      : store_(store), algebra_(algebra), table_(algebra.table()), exporter_(exporter) {}

  /// The conditions under which the small equations fail. Nothing if some would not be small.
  std::optional<std::vector<Term>> operator()(Expr x, Expr y);

 private:
  using Group = std::vector<Member>;

  /// The input cells that an expression reads, short of large collections; and whether it has one.
  struct Support {
    std::vector<Expr> cells;
    bool hasLargePart = false;
  };
  [[nodiscard]] Support supportOf(Expr expr) const;
  [[nodiscard]] std::vector<Group> groupBySupport(const std::vector<Member>& members) const;

  bool descend(Expr x, Expr y);
  bool equateExtrema(Expr x, Expr y);
  bool isolateExtremum(Expr difference);
  bool splitSum(Expr difference);
  bool splitSets(Expr x, Expr y);
  void demandEqual(Expr x, Expr y);

  Store& store_;
  Algebra& algebra_;
  Expressions& table_;
  Exporter& exporter_;
  std::vector<std::pair<Expr, Expr>> pending_;
  std::vector<Term> conditions_;
};

}  // namespace clprove::term::normal
