#pragma once

#include <functional>

#include "arith/search.hpp"

namespace clprove::arith {

/// A conjunction, as a node in a tree of them. What is shown in one holds in all below it.
using Context = std::uint32_t;
inline constexpr Context kEverywhere = 0;

/// Proves formulas in contexts, and simplifies them there.
class Prover {
 public:
  /// `factOf` gives what is known of an atom besides its definition. It is asked once for each.
  Prover(Algebra& algebra, const Budget& budget, std::function<Formula(Atom)> factOf);

  Context extend(Context context, Formula formula);
  /// Outermost first.
  [[nodiscard]] std::vector<Formula> formulasOf(Context context) const;
  /// The facts of all atoms that these rest on, or their facts do.
  std::vector<Formula> factsOf(std::vector<Formula> formulas);

  /// With all the facts.
  Answer decide(const std::vector<Formula>& goal, std::vector<Formula> background,
                Effort effort = Effort::Full);
  bool proves(Context context, Formula goal, Effort effort = Effort::Full);

  /// Equal in the context, but without the wrap-arounds that cannot happen there.
  Polynomial simplify(Context context, const Polynomial& a);
  Formula simplify(Context context, Formula formula);

 private:
  struct Node {
    Context parent = kEverywhere;
    Formula formula = kAlways;
  };

  Polynomial settle(Context context, Atom atom);
  /// The fewest bits that are seen to hold the number, if that is fewer than `most`; else `most`.
  unsigned widthOf(Context context, const Polynomial& a, unsigned most);
  Polynomial settleXor(Context context, const Polynomial& a, const Polynomial& b, unsigned bits);
  Polynomial settleAnew(Context context, Atom atom);

  Algebra& algebra_;
  const Budget& budget_;
  std::function<Formula(Atom)> factOf_;
  std::vector<Node> contexts_{1};
  absl::flat_hash_map<std::pair<Context, Formula>, Context> extensions_;
  absl::flat_hash_map<Atom, Formula> facts_;
  /// Whether it is proved; if not, with which effort.
  absl::flat_hash_map<std::pair<Context, Formula>, std::pair<bool, Effort>> verdicts_;
  absl::flat_hash_map<std::pair<Context, Atom>, Polynomial> settled_;
  absl::flat_hash_map<std::pair<Context, Formula>, Formula> simplified_;
};

}  // namespace clprove::arith
