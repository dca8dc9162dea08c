#pragma once

#include <absl/container/node_hash_map.h>

#include "arith/relaxation.hpp"

namespace clprove::arith {

/// Incremental linearisation: true facts about products, which a point of the relaxation breaks.
///
/// An index is `x * A + B` for a size `x`. Each lemma is a product of two things that are not
/// negative, such as `(x - 1) * (-1 - A)` where `A < 0`. That bounds an index by the extremes of
/// its digits, and tells two mixed-radix numbers apart.
class Products {
 public:
  /// `inequalities` are those to look for such an `x` and `A` in.
  Products(Algebra& algebra, const Relaxation& relaxation, std::span<const Held> inequalities,
           Valuation& point);

  /// A choice among `A < 0`, `A == 0` and `A > 0`, each with its lemma. With `isIndex`, only for an
  /// `A` that is a sum. The lemmas are added to the list.
  std::optional<Held> bySign(bool isIndex, std::vector<Formula>& lemmas);
  /// From the bounds of `x` and of `A`. McCormick's planes through large bounds make rows that are
  /// slow to eliminate, so those come only with `usesLarge`.
  std::vector<Held> fromBounds(bool usesLarge);
  /// Short inequalities between factors, each times another factor: `m * n <= m * pitch`.
  std::vector<Held> fromOrders();

 private:
  struct Split {
    Atom factor;
    Polynomial cofactor;
    std::size_t weight;  ///< The more, the likelier that the factor is a radix.
  };

  void collect(const Polynomial& a);
  void offer(Atom factor, Polynomial cofactor, bool isPair = false);
  const Relaxation::Bounds& boundsOf(const Polynomial& a);
  [[nodiscard]] unsigned productsWith(Atom factor) const;

  Algebra& algebra_;
  const Relaxation& relaxation_;
  std::span<const Held> inequalities_;
  Valuation& point_;
  std::vector<std::pair<Atom, Polynomial>> signed_;  ///< Cofactors as the inequalities have them.
  std::vector<Split> broken_;
  absl::node_hash_map<Polynomial, Relaxation::Bounds> bounds_;
};

}  // namespace clprove::arith
