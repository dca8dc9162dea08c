#include "arith/small_solution.hpp"

namespace clprove::arith {

namespace {

constexpr unsigned kWidestBound = 64;
constexpr unsigned kValuesTried = 4;

/// Fixes one variable after another, which makes the products linear.
class Descent {
 public:
  Descent(Algebra& algebra, Prover& prover, std::vector<Formula> formulas)
      : algebra_(algebra), prover_(prover), formulas_(std::move(formulas)) {}

  /// Bounds all of them by one power of two, so that none is made huge for another's sake.
  void boundTogether(const std::vector<Atom>& atoms) {
    const auto allWithin = [&](Int bits) {
      std::vector<Formula> parts;
      parts.reserve(atoms.size());
      for (const Atom atom : atoms) parts.push_back(isWithin(atom, Int{1} << bits));
      return algebra_.all(parts);
    };
    const Int bits = leastPossible(0, kWidestBound, allWithin);
    formulas_.push_back(allWithin(std::min<Int>(bits + 1, kWidestBound)));
  }

  void fix(Atom atom) {
    if (std::ranges::none_of(formulas_, [&](Formula one) {
          return std::ranges::binary_search(algebra_.atomsOf(one), atom);
        }))
      return;
    const Int start = magnitude(algebra_.atom(atom).range.nearest(0));
    Int size = start;
    if (!isPossible(isWithin(atom, start))) {
      const Int bits = leastPossible(0, kWidestBound,
                                     [&](Int power) { return isWithin(atom, Int{1} << power); });
      size = leastPossible((Int{1} << bits) / 2, Int{1} << bits,
                           [&](Int bound) { return isWithin(atom, bound); });
    }
    std::optional<Int> chosen;
    for (unsigned tries = 0; tries < 2 * kValuesTried && !chosen; ++tries) {
      const Int value = (size + tries / 2) * (tries % 2 == 0 ? 1 : -1);
      if (algebra_.atom(atom).range.contains(value) &&
          !prover_.decide({}, with(atom, value), Effort::Quick).isRefuted)
        chosen = value;
    }
    if (!chosen) return;
    formulas_ = with(atom, *chosen);
    fixed_.emplace_back(atom, *chosen);
  }

  std::optional<Valuation> finish() {
    std::optional<Valuation> solution = prover_.decide(formulas_, {}).solution;
    if (!solution) return std::nullopt;
    for (const auto& [atom, value] : fixed_) solution->set(Monomial{{atom}}, value);
    return solution;
  }

 private:
  Formula isWithin(Atom atom, Int bound) {
    bound = std::max(bound, magnitude(algebra_.atom(atom).range.nearest(0)));
    return algebra_.within(Polynomial::of(atom), {-bound, bound});
  }

  bool isPossible(Formula more) {
    return !prover_.decide({more}, formulas_, Effort::Quick).isRefuted;
  }

  Int leastPossible(Int low, Int high, const std::function<Formula(Int)>& bound) {
    while (low < high) {
      const Int middle = low + (high - low) / 2;
      isPossible(bound(middle)) ? high = middle : low = middle + 1;
    }
    return low;
  }

  std::vector<Formula> with(Atom atom, Int value) {
    Substitution substitute(algebra_);
    substitute.set(atom, value);
    std::vector<Formula> result;
    for (const Formula one : formulas_) result.push_back(substitute(one));
    return result;
  }

  Algebra& algebra_;
  Prover& prover_;
  std::vector<Formula> formulas_;
  std::vector<std::pair<Atom, Int>> fixed_;
};

}  // namespace

std::optional<Valuation> smallSolution(Algebra& algebra, Prover& prover,
                                       std::vector<Formula> formulas,
                                       const std::vector<Atom>& sizes,
                                       const std::vector<Atom>& others) {
  for (const Formula fact : prover.factsOf(formulas)) formulas.push_back(fact);
  Descent descent(algebra, prover, std::move(formulas));
  descent.boundTogether(sizes);
  for (const Atom atom : sizes) descent.fix(atom);
  for (const Atom atom : others) descent.fix(atom);
  return descent.finish();
}

}  // namespace clprove::arith
