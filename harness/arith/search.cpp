#include "arith/search.hpp"

#include <absl/container/flat_hash_set.h>

#include <iterator>
#include <utility>

#include "arith/congruence.hpp"
#include "arith/digits.hpp"
#include "arith/products.hpp"

namespace clprove::arith {

namespace {

constexpr std::uint64_t kStepsPerWork = 4;
/// By Effort.
constexpr std::array<std::uint64_t, 3> kMostSteps{1 << 15, 1 << 18, 1 << 22};
constexpr unsigned kDeepestSplit = 63;
constexpr unsigned kMostLemmaRounds = 6;
constexpr unsigned kMostDigitRounds = 3;
constexpr unsigned kMostCeilingRounds = 4;
constexpr unsigned kMostLargeRounds = 2;

/// What one case has come to.
struct Branch {
  Relaxation relaxation;
  std::vector<Held> inequalities;  ///< Those in the relaxation, but for lemmas.
  std::vector<Held> waiting;       ///< Disjunctions, and the background.
  std::vector<Held> chosen;        ///< All that this case and those around it have added.
  std::optional<Reason> conflict;
  unsigned lemmaRounds = 0;
  unsigned largeRounds = 0;
  unsigned digitRounds = 0;
  unsigned ceilingRounds = 0;
  unsigned wakings = 0;
  bool hasOrders = false;
  bool definesDivisions = false;  ///< Those by a variable too, which take products.
};

class Search {
 public:
  Search(Algebra& algebra, std::uint64_t limit) : algebra_(algebra), limit_(limit) {}

  Answer run(std::span<const Formula> goal, std::span<const Formula> background) {
    all_.assign(goal.begin(), goal.end());
    all_.insert(all_.end(), background.begin(), background.end());
    Branch root{{algebra_, steps}};
    for (const Formula whole : background) {
      for (const Formula part : algebra_.conjunctsOf(whole)) {
        if (given_.insert(part).second) root.waiting.push_back({part});
      }
    }
    try {
      for (const Formula part : goal) take(root, {part});
      if (refute(root, 0)) return {.isRefuted = true};
    } catch (const TooLarge&) {
      return {};
    }
    const auto isMet = [&](Formula one) { return solution_->holds(one); };
    try {
      const auto isDefined = [&](Atom atom) {
        return solution_->holds(algebra_.definitionOf(atom));
      };
      if (solution_ && std::ranges::all_of(solution_->atoms(), isDefined) &&
          std::ranges::all_of(goal, isMet) && std::ranges::all_of(background, isMet))
        return {.solution = std::move(solution_)};
    } catch (const TooLarge&) {
      // Then it is not known to be one.
    }
    return {};
  }

  std::uint64_t steps = 0;

 private:
  /// Why the formula is false, if its very negation is held.
  std::optional<Reason> denial(const Branch& branch, Formula formula) {
    const Formula opposite = algebra_.negate(formula);
    if (formula == kNever || given_.contains(opposite)) return 0;
    const auto found = std::ranges::find(branch.chosen, opposite, &Held::formula);
    return found == branch.chosen.end() ? std::nullopt : std::optional(found->reason);
  }

  void take(Branch& branch, Held held, bool isLemma = false) {
    const FormulaNode& node = algebra_.formula(held.formula);
    if (branch.conflict || std::ranges::count(branch.chosen, held.formula, &Held::formula) != 0)
      return;
    if (const auto reason = denial(branch, held.formula)) {
      branch.conflict = *reason | held.reason;
      return;
    }
    branch.chosen.push_back(held);
    if (node.kind == FormulaNode::Kind::Any) return branch.waiting.push_back(held);
    for (const Formula part : node.parts) take(branch, {part, held.reason}, isLemma);
    if (node.kind == FormulaNode::Kind::All) return;
    if (!isLemma && std::ranges::count(lemmas_, held.formula) == 0)
      branch.inequalities.push_back(held);
    for (const Atom atom : branch.relaxation.add(node.polynomial, held.reason))
      take(branch, {branch.definesDivisions ? algebra_.definitionOf(atom)
                                            : algebra_.linearDefinitionOf(atom)});
  }

  /// Takes the waiting inequalities that pass a test. False if there is none.
  template <typename Test>
  bool wake(Branch& branch, const Test& test) {
    std::vector<Held> woken;
    std::erase_if(branch.waiting, [&](const Held& one) {
      const bool wakes =
          algebra_.formula(one.formula).kind == FormulaNode::Kind::AtLeastZero && test(one.formula);
      if (wakes) woken.push_back(one);
      return wakes;
    });
    steps += branch.waiting.size();
    for (const Held& one : woken) take(branch, one);
    return !woken.empty();
  }

  /// The broken disjunction with the fewest cases left, and the latest of those.
  std::pair<const Held*, std::size_t> bestDisjunction(const Branch& branch, Valuation& point) {
    std::pair<const Held*, std::size_t> best{nullptr, ~std::size_t{0}};
    for (const Held& one : branch.waiting) {
      const FormulaNode& node = algebra_.formula(one.formula);
      if (node.kind != FormulaNode::Kind::Any || point.holds(one.formula)) continue;
      const std::size_t cases =
          std::ranges::count_if(node.parts, [&](Formula part) { return !denial(branch, part); });
      if (cases <= best.second) best = {&one, cases};
    }
    return best;
  }

  /// Where the elimination found no integer: the bounds of the high digits of an index, which it
  /// rounds.
  std::vector<Held> digitBounds(const Branch& branch, Valuation& point) {
    constexpr std::size_t kMostDigits = 12;
    std::vector<Held> lemmas;
    std::vector<Polynomial> tried;
    for (const Held& one : branch.inequalities) {
      const Polynomial& index = algebra_.formula(one.formula).polynomial;
      for (const Polynomial::Summand& digit : index.summands()) {
        Polynomial high;
        for (const auto& [monomial, coefficient] : index.summands()) {
          if (coefficient % digit.coefficient == 0)
            high.add(Polynomial::of(monomial, coefficient / digit.coefficient));
        }
        if (high.summands().size() == index.summands().size() || high.summands().size() < 2 ||
            tried.size() == kMostDigits ||
            std::ranges::count(tried, high) + std::ranges::count(tried, -high) != 0)
          continue;
        const auto [low, most] = branch.relaxation.boundsOf(tried.emplace_back(high));
        if (most.value < low.value + 2 || point(high) < low.value || point(high) > most.value)
          lemmas.push_back(
              {algebra_.within(high, {low.value, most.value}), low.reason | most.reason});
      }
    }
    return lemmas;
  }

  /// Branch and bound, where the elimination found no integer: on the narrowest atom of a broken
  /// inequality.
  std::optional<Held> brokenIntegrality(const Branch& branch, Valuation& point) {
    const auto width = [&](const Monomial& column) {
      return algebra_.rangeOf(column).high / 2 - algebra_.rangeOf(column).low / 2;
    };
    std::optional<Held> best;
    Int least = kInfinity;
    for (const Held& one : branch.inequalities) {
      if (point.holds(one.formula)) continue;
      for (const Polynomial::Summand& part : algebra_.formula(one.formula).polynomial.summands()) {
        const Polynomial x = Polynomial::of(part.monomial);
        const Held lemma{algebra_.any(
            {algebra_.equal(x, point(x)), algebra_.less(x, point(x)), algebra_.less(point(x), x)})};
        if (width(part.monomial) < least && isNew(branch, lemma))
          std::tie(best, least) = std::pair(lemma, width(part.monomial));
      }
    }
    return best;
  }

  static bool isNew(const Branch& branch, const Held& lemma) {
    return lemma.formula != kAlways &&
           std::ranges::count(branch.chosen, lemma.formula, &Held::formula) == 0;
  }

  bool takeAll(Branch& branch, const std::vector<Held>& lemmas, bool areLemmas = true) {
    const std::size_t before = branch.chosen.size();
    for (const Held& lemma : lemmas) take(branch, lemma, areLemmas);
    return branch.conflict || branch.chosen.size() != before;
  }

  /// Most questions that have a solution have one at the sizes of the point, where products are
  /// linear.
  bool solvesAtSizes(Valuation& point) {
    Substitution pin(algebra_);
    std::vector<std::pair<Atom, Int>> sizes;
    for (const Formula one : all_) {
      for (const Atom atom : algebra_.atomsOf(one)) {
        const AtomNode& node = algebra_.atom(atom);
        if (!node.isSize || !node.operands.empty() ||
            std::ranges::count(sizes, atom, &std::pair<Atom, Int>::first) != 0)
          continue;
        pin.set(atom,
                sizes.emplace_back(atom, node.range.nearest(point(Polynomial::of(atom)))).second);
      }
    }
    std::vector<Formula> pinned;
    for (const Formula one : all_) pinned.push_back(pin(one));
    Search inner(algebra_, kMostSteps[0]);
    inner.hasTriedSizes_ = true;
    solution_ = sizes.empty() ? std::nullopt : inner.run({}, pinned).solution;
    steps += inner.steps + 16 * all_.size();
    for (const auto& [atom, value] : solution_ ? sizes : decltype(sizes)())
      solution_->set(Monomial{{atom}}, value);
    return solution_.has_value();
  }

  /// What a turn at the point has come to.
  struct Step {
    bool hasGrown = false;
    std::optional<Held> split;
    explicit operator bool() const { return hasGrown || split; }
  };

  std::optional<Held> splitEquation(Branch& branch, Digits& digits, bool triesLower) {
    if (!heights_) heights_ = heightsOfSizes(algebra_, all_);
    const auto split = digits.byHighestDigit(
        *heights_, [&](Formula cases) { return isNew(branch, {cases}); }, triesLower);
    if (!split) return std::nullopt;
    lemmas_.insert(lemmas_.end(), split->lemmas.begin(), split->lemmas.end());
    needless_[{split->cases.formula, split->isZero}] = split->equation;
    return split->cases;
  }

  /// The usual steps for an index, the cheapest first.
  Step readDigits(Branch& branch, Valuation& point, const std::vector<Held>& broken) {
    const auto hasFactor = [&](Formula literal) {
      return std::ranges::any_of(algebra_.atomsOf(literal), [&](Atom atom) {
        return std::ranges::any_of(branch.relaxation.columns(), [&](const Monomial& column) {
          return column.degree() > 1 && column.has(atom);
        });
      });
    };
    const std::vector<Held> inequalities = branch.inequalities;
    Digits digits(algebra_, branch.relaxation, inequalities, broken, point);
    if (const auto split = splitEquation(branch, digits, false)) return {.split = split};
    if (broken.empty()) return {};
    if (branch.wakings == 0 && (++branch.wakings, wake(branch, hasFactor))) return {true};
    if (takeAll(branch, digits.fromGuards())) return {true};
    return {branch.ceilingRounds++ < kMostCeilingRounds && takeAll(branch, digits.fromCeilings())};
  }

  /// The steps for any product.
  Step multiply(Branch& branch, Valuation& point, const std::vector<Held>& broken) {
    const std::vector<Held> inequalities = branch.inequalities;
    Digits digits(algebra_, branch.relaxation, inequalities, broken, point);
    if (takeAll(branch, digits.fromDivisors()) || takeAll(branch, digits.fromOrderedSizes()))
      return {true};
    // The point may meet a disjunction only by a product that it has wrong.
    for (const Held& one : branch.waiting) {
      const auto boundsProduct = [&](Formula part) {
        const Polynomial& slack = algebra_.formula(part).polynomial;
        return std::ranges::any_of(slack.summands(), [&](const Polynomial::Summand& product) {
          return product.monomial.degree() > 1 &&
                 std::ranges::any_of(broken, [&](const Held& target) {
                   return algebra_.formula(target.formula)
                              .polynomial.multipleOf(product.monomial) != 0;
                 });
        });
      };
      const std::vector<Formula>& parts = algebra_.formula(one.formula).parts;
      if (std::ranges::any_of(parts, [&](Formula part) {
            return std::ranges::any_of(algebra_.conjunctsOf(part), boundsProduct);
          }))
        return {.split = one};
    }
    if (!std::exchange(hasTriedSizes_, true) && solvesAtSizes(point)) return {};
    if (defineDivisions(branch)) return {true};
    if (const auto split = splitEquation(branch, digits, true)) return {.split = split};
    Products products(algebra_, branch.relaxation, inequalities, point);
    if (const auto cases = products.bySign(true, lemmas_); cases && isNew(branch, *cases))
      return {.split = cases};
    if (branch.lemmaRounds++ < kMostLemmaRounds && takeAll(branch, products.fromBounds(false)))
      return {true};
    if (const auto cases = products.bySign(false, lemmas_); cases && isNew(branch, *cases))
      return {.split = cases};
    if (branch.wakings == 1 && (++branch.wakings, wake(branch, [](Formula) { return true; })))
      return {true};
    if (!std::exchange(branch.hasOrders, true) && takeAll(branch, products.fromOrders(), false)) {
      branch.lemmaRounds = 0;
      return {true};
    }
    return {branch.largeRounds++ < kMostLargeRounds && takeAll(branch, products.fromBounds(true))};
  }

  bool defineDivisions(Branch& branch) {
    if (std::exchange(branch.definesDivisions, true)) return false;
    std::vector<Held> definitions;
    for (const Monomial& column : branch.relaxation.columns()) {
      if (column.degree() == 1) definitions.push_back({algebra_.definitionOf(column.atoms[0])});
    }
    branch.ceilingRounds = 0;
    return takeAll(branch, definitions, false);
  }

  /// If the elimination has found no integer, its point says nothing of which inequalities matter.
  bool closeGap(Branch& branch, Valuation& point) {
    if (branch.digitRounds == kMostDigitRounds ||
        std::ranges::all_of(branch.inequalities,
                            [&](const Held& one) { return point.holds(one.formula); }))
      return false;
    const auto isOnColumns = [&](Formula literal) {
      return std::ranges::all_of(
          algebra_.formula(literal).polynomial.summands(),
          [&](const Polynomial::Summand& one) { return branch.relaxation.has(one.monomial); });
    };
    if (wake(branch, isOnColumns)) return true;
    ++branch.digitRounds;
    return takeAll(branch, digitBounds(branch, point));
  }

  Step advance(Branch& branch, Valuation& point, Valuation& exact) {
    auto [disjunction, cases] = bestDisjunction(branch, point);
    if (disjunction == nullptr) std::tie(disjunction, cases) = bestDisjunction(branch, exact);
    const std::optional<Held> split =
        disjunction != nullptr ? std::optional(*disjunction) : std::nullopt;
    if (cases <= 1) return {.split = split};
    std::vector<Held> broken;
    std::ranges::copy_if(branch.inequalities, std::back_inserter(broken), [&](const Held& one) {
      return algebra_.formula(one.formula).polynomial.degree() > 1 && !exact.holds(one.formula);
    });
    const bool hasProducts = std::ranges::any_of(
        branch.relaxation.columns(), [](const Monomial& column) { return column.degree() > 1; });
    if (const Step step = hasProducts ? readDigits(branch, point, broken) : Step()) return step;
    if (closeGap(branch, point)) return {true};
    if (split) return {.split = split};
    if (const auto lemma = brokenCongruence(algebra_, branch.relaxation.columns(), exact,
                                            [&](Formula one) { return isNew(branch, {one}); }))
      return {.split = Held{*lemma}};
    if (broken.empty() && !branch.definesDivisions &&
        std::ranges::any_of(branch.relaxation.columns(), [&](const Monomial& column) {
          return column.degree() == 1 && !exact.holds(algebra_.definitionOf(column.atoms[0]));
        })) {
      Digits digits(algebra_, branch.relaxation, {}, {}, point);
      if (takeAll(branch, digits.fromCeilings()) || defineDivisions(branch)) return {true};
    }
    if (const Step step = broken.empty() ? Step() : multiply(branch, point, broken);
        step || solution_)
      return step;
    return {.split = brokenIntegrality(branch, point)};
  }

  /// Nothing if it stays open.
  std::optional<Reason> refute(Branch& branch, unsigned depth) {
    while (!branch.conflict) {
      if (steps > limit_) return std::nullopt;
      const Elimination system = branch.relaxation.solve();
      if (system.conflict()) return system.conflict();
      const std::vector<Int> values = system.point();
      Valuation point = branch.relaxation.valuationAt(values, false);
      Valuation exact = branch.relaxation.valuationAt(values, true);
      if (wake(branch,
               [&](Formula literal) { return !point.holds(literal) || !exact.holds(literal); }))
        continue;
      const Step step = advance(branch, point, exact);
      if (!step) {
        if (!solution_) solution_ = std::move(exact);
        return std::nullopt;
      }
      if (!step.split) continue;
      const Held split = *step.split;
      if (algebra_.formula(split.formula).kind != FormulaNode::Kind::Any) {
        dropIfNeedless(branch, split.formula, split.formula);
        take(branch, split);
        continue;
      }
      std::erase_if(branch.waiting, [&](const Held& one) { return one.formula == split.formula; });
      branch.chosen.push_back(split);
      return refuteEach(branch, split, depth);
    }
    return branch.conflict;
  }

  void dropIfNeedless(Branch& branch, Formula split, Formula part) {
    const auto found = needless_.find({split, part});
    if (found == needless_.end()) return;
    for (const Polynomial& side : {found->second, -found->second}) {
      branch.relaxation.remove(side);
      std::erase_if(branch.inequalities, [&](const Held& one) {
        return algebra_.formula(one.formula).polynomial == side;
      });
    }
  }

  /// A conflict that does not rest on this split closes all of its cases.
  std::optional<Reason> refuteEach(Branch& branch, const Held& split, unsigned depth) {
    if (depth > kDeepestSplit) return std::nullopt;
    const Reason own = Reason{1} << depth;
    Reason all = split.reason;
    for (const Formula part : algebra_.formula(split.formula).parts) {
      std::optional<Reason> reason = denial(branch, part);
      if (!reason) {
        Branch inner = branch;
        steps += inner.chosen.size() + inner.waiting.size() / 4;
        inner.ceilingRounds = std::min(inner.ceilingRounds, kMostCeilingRounds - 2);
        dropIfNeedless(inner, split.formula, part);
        take(inner, {part, own});
        reason = refute(inner, depth + 1);
        if (!reason || (*reason & own) == 0) return reason;
      }
      all |= *reason & ~own;
    }
    return all;
  }

  Algebra& algebra_;
  std::uint64_t limit_;
  std::vector<Formula> all_;
  absl::flat_hash_set<Formula> given_;
  std::optional<absl::flat_hash_map<Atom, double>> heights_;
  /// By a split and one of its cases: the equation that says no more than that case.
  absl::flat_hash_map<std::pair<Formula, Formula>, Polynomial> needless_;
  bool hasTriedSizes_ = false;
  std::vector<Formula> lemmas_;  ///< Those within case splits.
  std::optional<Valuation> solution_;
};

}  // namespace

Answer decide(Algebra& algebra, const Budget& budget, std::span<const Formula> goal,
              std::span<const Formula> background, Effort effort) {
  Search search(algebra, kMostSteps[static_cast<int>(effort)]);
  Answer answer = search.run(goal, background);
  budget.burn(search.steps / kStepsPerWork + 1);
  return answer;
}

}  // namespace clprove::arith
