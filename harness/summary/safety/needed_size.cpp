#include "summary/safety/needed_size.hpp"

#include "arith/relaxation.hpp"

namespace clprove::summary {

namespace {

constexpr unsigned kDeepestGuess = 8;
constexpr std::size_t kGuessesKept = 4;

}  // namespace

/// Guesses are ranked by their value where each scalar is a few, and no two are alike.
Int NeededSize::sampled(const Polynomial& a) {
  arith::Valuation values(knowledge_.algebra);
  for (const Atom atom : knowledge_.algebra.atomsOf(a)) {
    const arith::AtomNode& node = knowledge_.algebra.atom(atom);
    if (node.kind == arith::AtomNode::Kind::Call)
      values.set(arith::Monomial{{atom}}, node.range.nearest(3));
  }
  return values(a);
}

/// The scalar factor of most summands; 0 if there is none. A product that a guard bounds, such as
/// the step of a grid-stride loop, is best left whole.
Atom NeededSize::strideOf(Context context, const Polynomial& a) {
  arith::Algebra& algebra = knowledge_.algebra;
  const std::vector<Formula> guards =
      algebra.conjunctsOf(algebra.all(knowledge_.prover().formulasOf(context)));
  std::tuple<bool, std::size_t, Atom> best{};
  for (const Polynomial::Summand& summand : a.summands()) {
    const bool isFree = std::ranges::none_of(guards, [&](Formula guard) {
      return algebra.formula(guard).polynomial.coefficientOf(summand.monomial) != 0;
    });
    for (const Atom atom : summand.monomial.factors()) {
      if (knowledge_.isOfScalars(Polynomial::of(atom)))
        best = std::max(best, {isFree, a.cofactorOf(atom).summands().size(), atom});
    }
  }
  return std::get<2>(best);
}

/// Puts in the extremes of what is no scalar.
std::vector<Polynomial> NeededSize::guess(Context context, const Polynomial& a, unsigned depth) {
  arith::Algebra& algebra = knowledge_.algebra;
  if (knowledge_.isOfScalars(a)) return {a};
  if (depth == kDeepestGuess) return {};
  const auto isScalar = [&](const arith::Monomial& monomial) {
    return knowledge_.isOfScalars(Polynomial::of(monomial));
  };
  std::uint64_t work = 0;
  arith::Relaxation relaxation(algebra, work);
  std::vector<Formula> open = knowledge_.prover().formulasOf(context);
  for (const Atom atom : algebra.atomsOf(a)) open.push_back(algebra.definitionOf(atom));
  for (const Formula fact :
       knowledge_.prover().factsOf({algebra.atLeastZero(a - algebra.variable("", {}))}))
    open.push_back(algebra.formula(fact).kind == arith::FormulaNode::Kind::Any
                       ? algebra.formula(fact).parts.back()
                       : fact);
  while (!open.empty()) {
    const arith::FormulaNode& node = algebra.formula(open.back());
    open.pop_back();
    if (node.kind == arith::FormulaNode::Kind::All)
      open.insert(open.end(), node.parts.begin(), node.parts.end());
    if (node.kind != arith::FormulaNode::Kind::AtLeastZero ||
        knowledge_.isOfScalars(node.polynomial))
      continue;
    for (const Atom atom : relaxation.add(node.polynomial, 0))
      open.push_back(algebra.definitionOf(atom));
  }
  Polynomial fixed = a.constant();
  for (const auto& [monomial, coefficient] : a.summands()) {
    if (isScalar(monomial)) fixed.add(Polynomial::of(monomial, coefficient));
  }
  std::vector<Polynomial> found;
  for (const auto& [ceiling, divisor, reason] : relaxation.ceilingsOf(a - fixed, isScalar))
    found.push_back(algebra.quotient(ceiling, divisor) + fixed);
  knowledge_.setting.session.budget.burn(work / 4);

  Polynomial varying = a - fixed;
  if (const Atom stride = strideOf(context, varying); stride != 0) {
    const Polynomial rows = varying.cofactorOf(stride);
    const std::vector<Polynomial> rests =
        guess(context, a - rows * Polynomial::of(stride), depth + 1);
    for (const Polynomial& most : guess(context, rows, depth + 1)) {
      for (const Polynomial& rest : rests) found.push_back(most * Polynomial::of(stride) + rest);
    }
    varying = 0;
  }
  for (const auto& [monomial, coefficient] : varying.summands()) {
    const arith::AtomNode& node = algebra.atom(monomial.atoms[0]);
    if (!node.isChoice() && node.kind != arith::AtomNode::Kind::Minimum) continue;
    for (unsigned arm = 0; arm < 2; ++arm) {
      arith::Substitution taken(algebra);
      taken.set(monomial.atoms[0], node.operands[arm]);
      const Formula condition = !node.isChoice() ? kAlways
                                : arm == 0       ? node.tag
                                                 : algebra.negate(node.tag);
      for (const Polynomial& one :
           guess(knowledge_.prover().extend(context, condition), taken(a), depth + 2))
        found.push_back(one);
    }
    break;
  }
  std::erase_if(found, [&](const Polynomial& one) { return algebra.isUnsettled(one); });
  std::ranges::stable_sort(found, {}, [&](const Polynomial& one) {
    return std::pair(sampled(one), one.summands().size());
  });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  if (depth != 0) found.resize(std::min(found.size(), kGuessesKept));
  return found;
}

/// On the command line a division rounds toward zero, and here it rounds down.
bool NeededSize::canBeStated(Context context, const Polynomial& end) {
  arith::Algebra& algebra = knowledge_.algebra;
  return toString(algebra, end).find(arith::kLeftOut) == std::string::npos &&
         std::ranges::all_of(std::vector(algebra.atomsOf(end)), [&](Atom atom) {
           const arith::AtomNode& node = algebra.atom(atom);
           return (node.kind != arith::AtomNode::Kind::Quotient &&
                   node.kind != arith::AtomNode::Kind::Remainder) ||
                  knowledge_.prover().proves(context,
                                             algebra.both(algebra.atLeastZero(node.operands[0]),
                                                          algebra.less(0, node.operands[1])),
                                             arith::Effort::Medium);
         });
}

bool NeededSize::raiseTo(PathId path, const Polynomial& count) {
  arith::Algebra& algebra = knowledge_.algebra;
  arith::Prover& prover = knowledge_.prover();
  const Context context = knowledge_.contextOf(path);
  const auto covers = [&](const Polynomial& end) {
    return prover.proves(context, algebra.atMost(count, end), arith::Effort::Medium) &&
           canBeStated(context, end);
  };
  if (std::ranges::any_of(ends_, covers) || prover.proves(context, kNever, arith::Effort::Quick))
    return true;
  // An index that only a type bounds is no wish for so large a buffer.
  const bool restsOnData = std::ranges::any_of(algebra.atomsOf(count), [&](Atom atom) {
    const Origin* origin = knowledge_.read.originOf(atom);
    return algebra.atom(atom).kind == arith::AtomNode::Kind::Call &&
           (origin == nullptr ||
            (origin->kind != Origin::Kind::Id && origin->kind != Origin::Kind::Iteration));
  });
  for (const Polynomial& end : guess(context, count)) {
    if (arith::magnitude(end.constant()) >= Int{1} << (restsOnData ? 24 : 31) ||
        end.content() >= 1 << 24 || !covers(end))
      continue;
    std::erase_if(ends_, [&](const Polynomial& old) {
      return prover.proves(knowledge_.ofLaunch, algebra.atMost(old, end), arith::Effort::Quick) &&
             canBeStated(knowledge_.prover().extend(knowledge_.ofLaunch, algebra.less(0, old)),
                         end);
    });
    ends_.push_back(end);
    return true;
  }
  return false;
}

}  // namespace clprove::summary
