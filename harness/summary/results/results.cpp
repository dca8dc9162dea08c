#include "summary/results/results.hpp"

#include "summary/facts/invariants.hpp"
#include "summary/results/operators.hpp"
#include "summary/results/tiles.hpp"
#include "summary/safety/example.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

namespace {

constexpr std::uint64_t kMostItemsInTurn = 1024;
constexpr std::size_t kMostSuspects = 6;

}  // namespace

ResultCheck::ResultCheck(Knowledge& first, Vocabulary& vocabulary, const Goals& goals)
    : first_(first),
      vocabulary_(vocabulary),
      goals_(goals),
      indices_(first.algebra, first.setting.session.budget, [&first](Atom atom) {
        const Translator::Meaning* meaning = first.read.meaningOf(atom);
        return meaning != nullptr && meaning->isInput ? first.factOf(atom) : kAlways;
      }) {
  comparison_.isRelaxed = std::ranges::any_of(plan_.programs, &Program::relaxesMath);
}

void ResultCheck::add(Knowledge& proved) {
  stages_[proved.setting.launch] = std::make_unique<Stage>(proved, indices_);
  const std::vector<Formula> known = indices_.prover.formulasOf(evaluator_.premises);
  for (const Formula premise : proved.prover().formulasOf(proved.ofLaunch)) {
    if (std::ranges::count(known, premise) == 0)
      evaluator_.premises = indices_.prover.extend(evaluator_.premises, premise);
  }
}

std::uint32_t ResultCheck::lastOf(Role role) const {
  std::uint32_t launch = plan_.launches.size() - 1;
  while (plan_.launches[launch].role != role) --launch;
  return launch;
}

bool ResultCheck::forAny(Stage& stage, PathId path, const AtInstance& holds) {
  const auto holdsAt = [&](const Coordinates& at) {
    std::vector<Formula> parts;
    for (std::size_t slot = 0; slot < at.size(); ++slot)
      parts.push_back(indices_.algebra.within(at[slot], stage.rangeAt(slot)));
    parts.push_back(stage.substitutionFor(at)(stage.reachOf(path).formula));
    const Formula isReached = indices_.algebra.all(parts);
    return indices_.excludes(evaluator_.premises, isReached, arith::Effort::Quick) ||
           holds(at, indices_.assume(evaluator_.premises, isReached));
  };
  Coordinates at = stage.anyInstance(path);
  const bool isOfModel = &stage.trace == &model_.trace;
  if (isOfModel) std::fill_n(at.begin(), kIds, 0);
  try {
    return holdsAt(at);
  } catch (const NeedsLocalIds&) {
    // Each is taken in turn below.
  }
  const std::optional<plan::Extent> sides = stages_.at(lastOf(Role::Kernel))->groupSize();
  const std::uint64_t items = sides ? (*sides)[0] * (*sides)[1] * (*sides)[2] : 0;
  const auto last = std::find_if_not(at.rbegin(), at.rend(), std::mem_fn(&Polynomial::isConstant));
  if (items != 0 && items <= kMostItemsInTurn && last != at.rend()) {
    try {
      return !isOfModel && stage.groupSize() == sides ? forEachItem(*sides, at, 0, holdsAt)
                                                      : forEachResidue(items, at, *last, holdsAt);
    } catch (const NeedsLocalIds&) {
      // That was the last resort.
    }
  }
  refuseResult("a value passes through too many work-items");
}

/// And in each iteration of a short loop, as over the few cells of one work-item.
bool ResultCheck::forEachItem(const plan::Extent& sides, Coordinates at, std::size_t slot,
                              const AtCoordinates& holds) {
  constexpr Int kShortLoop = 8;
  if (slot == at.size()) return holds(at);
  const Int most = slot < 3 ? Int{sides[slot]} - 1 : indices_.algebra.rangeOf(at[slot]).high;
  if (at[slot].isConstant() || (slot >= 3 && (slot < kIds || most > kShortLoop)))
    return forEachItem(sides, at, slot + 1, holds);
  for (Int value = 0; value <= most; ++value) {
    at[slot] = value;
    if (!forEachItem(sides, at, slot + 1, holds)) return false;
  }
  return true;
}

/// A claim about cell i is most likely about the work-item i % items, or about one of its two
/// cells.
bool ResultCheck::forEachResidue(std::uint64_t items, const Coordinates& at, Polynomial& index,
                                 const AtCoordinates& holds) {
  const Int most = indices_.algebra.rangeOf(index).high;
  const auto byResidue = [&](Int modulus) {
    const Polynomial group =
        most < modulus
            ? 0
            : Polynomial::of(indices_.fresh({0, most == arith::kInfinity ? most : most / modulus}));
    for (Int residue = 0; residue < modulus; ++residue) {
      index = group * modulus + residue;
      if (!holds(at)) return false;
    }
    return true;
  };
  try {
    return byResidue(Int{items});
  } catch (const NeedsLocalIds&) {
    return byResidue(2 * Int{items});
  }
}

Formula ResultCheck::isWritten(Role role, std::uint32_t buffer, const Polynomial& index,
                               Context context) {
  const unsigned unit = plan_.buffers[buffer].element.cell().type.bytes();
  std::vector<Formula> ways;
  for (const auto& [launch, stage] : stages_) {
    std::vector<std::size_t> stores;
    for (std::size_t at = 0;
         plan_.launches[launch].role == role && at < stage->trace.accesses.size(); ++at) {
      const Access& store = stage->trace.accesses[at];
      if ((store.kind == Access::Kind::Write || store.kind == Access::Kind::Written) &&
          stage->setting.memories[store.object].buffer == buffer &&
          stage->reachOf(store.path).data.empty())
        stores.push_back(at);
    }
    if (areSureToWrite(*stage, stores, unit, index, context)) return kAlways;
    for (const std::size_t at : stores) {
      ways.push_back(indices_.decide(
          context, evaluator_.writersOf(launch)
                       .guess({at, 0, 0, unit}, Coordinates(stage->own().size()), index, context)
                       .writes));
      if (ways.back() == kAlways) return kAlways;
    }
  }
  return indices_.algebra.any(ways);
}

bool ResultCheck::isFilled(std::uint32_t buffer) {
  if (filled_.contains(buffer)) return true;
  const plan::Buffer& planned = plan_.buffers[buffer];
  if (planned.count == kNone) return false;
  arith::Algebra& algebra = indices_.algebra;
  const Polynomial count = indices_.simplify(
      evaluator_.premises, first_.read.number(first_.setting.pinned(planned.count), false));
  // Any cell, in the digits that its count suggests: a row and a column for `rows * cols`.
  std::vector<std::vector<Polynomial>> layouts{{count}};
  if (count.constant() == 0 && count.summands().size() == 1 && count.degree() > 1) {
    const auto factors = count.summands()[0].monomial.factors();
    std::vector<Atom> order(factors.begin(), factors.end());
    std::ranges::sort(order);
    layouts.clear();
    do {
      std::vector<Polynomial>& sides = layouts.emplace_back();
      for (const Atom atom : order) sides.push_back(Polynomial::of(atom));
      sides.push_back(count.summands()[0].coefficient);
    } while (std::next_permutation(order.begin(), order.end()));
    const auto isNatural = [&](const Polynomial& side) {
      return indices_.prover.proves(evaluator_.premises, algebra.atLeastZero(side));
    };
    if (!std::ranges::all_of(layouts[0], isNatural)) layouts = {{count}};
  }
  for (std::vector<Polynomial>& sides : layouts) {
    sides.emplace_back(planned.element.size / planned.element.cell().type.bytes());
    Polynomial index;
    Context context = evaluator_.premises;
    for (const Polynomial& side : sides) {
      const Int most = algebra.rangeOf(side).high;
      const Polynomial digit = most <= 1 ? 0 : Polynomial::of(indices_.fresh({0, most - 1}));
      context = indices_.assume(context, algebra.less(digit, side));
      index = index * side + digit;
    }
    const Formula written = isWritten(Role::Kernel, buffer, index, context);
    if (indices_.prover.proves(context, written)) return filled_.insert(buffer).second;
    comparison_.noteMismatch(context, algebra.negate(written));
  }
  return false;
}

/// Notes what the verdict must say of floats. A reference that asks whether a float is special
/// makes it one that may be, and all here takes inputs for finite.
void ResultCheck::review(Term term, bool isExpected) {
  const term::Store& store = values_.store;
  if (term == kNone || !reviewed_.emplace(term, isExpected).second) return;
  const term::Node node = store.node(term);
  const Leaf* leaf = values_.leafOf(term);
  if (leaf != nullptr) review(leaf->body, isExpected);
  for (const Term operand : term::operands(node)) review(operand, isExpected);
  results_.computesWithFloats |= node.op >= Op::FAdd || (leaf != nullptr && leaf->op >= Op::FAdd);
  results_.readsBitsAsFloats |= node.op == Op::Bitcast && node.type.isFloat();
  // A fold that only some inputs lead to may read cells that the reference then skips.
  if (isExpected && node.op == Op::Ite && store.has(term, Values::kHasFold) &&
      store.has(term, term::kHasFloat) && !values_.formulaOf(node.a) &&
      !asCombination(values_, term))
    comparison_.takeInputsForFinite();
  const bool isConversion = node.op >= Op::FToS && node.op <= Op::FToUSat;
  if (isExpected && seesRounding(store, node) && !isConversion)
    refuseResult("it is stated with the bits of a float, or a test for NaN or infinity");
}

bool ResultCheck::agree(Term actual, Term expected, Context context,
                        std::optional<term::Tolerance> tolerance) {
  expected = evaluator_.settle(expected, context, true);
  actual = evaluator_.settle(actual, context, values_.store.has(expected, Values::kHasFold));
  review(expected, true);
  review(actual, false);
  if (!tolerance) tolerance = session_.settings.tolerance;
  if (tolerance && values_.store.type(actual).isFloat()) {
    if (!values_.keepsOperations)
      refuseResult("no error bound is known for a sum that is rescaled or converted at each step",
                   results_.where);
    if (std::ranges::any_of(stages_,
                            [](const auto& entry) { return entry.second->isSteeredByFloats(); }))
      refuseResult("no error bound is known where floats decide an index or a count",
                   results_.where);
    try {
      return comparison_.areClose(context, actual, expected, *tolerance);
    } catch (const Error&) {
      // A field may have a range that is not seen here. An exact run asks for one that is missing.
      if (!results_.readsBitsAsFloats) throw;
      refuseResult("no range is known for a float among other fields", results_.where);
    }
  }
  if (!comparison_.areEqual(context, actual, expected)) return false;
  results_.isOverReals |= values_.store.has(expected, term::kHasFloat);
  noteRounding(actual, context);
  return true;
}

/// Folds are compared as reals, which have one zero.
bool ResultCheck::tellsZerosApart(Term value, Context context) {
  const term::Store& store = values_.store;
  const auto mayBeZero = [&](Term part) {
    return store.type(part).isFloat() &&
           (store.has(part, Values::kHasFold) || store.node(part).op > Op::InputAt) &&
           comparison_.ranges.of(context, part).contains(0) &&
           !comparison_.ranges.isPositive(context, part);
  };
  return std::ranges::any_of(term::reachable(store, {&value, 1}), [&](Term part) {
    const term::Node node = store.node(part);
    const Leaf* leaf = values_.leafOf(part);
    if (leaf != nullptr && leaf->kind == Leaf::Kind::Fold)
      return tellsZerosApart(leaf->body, indices_.prover.extend(context, leaf->condition));
    return store.has(part, Values::kHasFold) &&
           (node.op == Op::FDiv ? mayBeZero(node.b)
                                : node.op == Op::Call && node.b != kNone &&
                                      (mayBeZero(node.a) || mayBeZero(node.b)));
  });
}

/// Of a value that is right over the reals.
void ResultCheck::noteRounding(Term actual, Context context) {
  if (!values_.store.has(actual, term::kHasFloat) && !values_.store.has(actual, Values::kHasFold))
    return;
  results_.isOverReals = true;
  results_.tellsZerosApart = results_.tellsZerosApart || tellsZerosApart(actual, context);
  const bool isBounded = goals_.hasRanges && values_.keepsOperations && !results_.overflowsWithSize;
  if (isBounded && comparison_.staysInRange(context, actual)) return;
  results_.mayOverflow = true;
  results_.overflowsWithSize |= isBounded && values_.store.has(actual, Values::kHasFold) &&
                                comparison_.staysInRange(context, actual, 1);
}

/// At each cell that the kernels write, and at each other that the reference does.
bool ResultCheck::matchesReference(std::uint32_t buffer) {
  const Type type = plan_.buffers[buffer].element.cell().type;
  const unsigned unit = type.bytes();
  const std::uint32_t last = lastOf(Role::Kernel);
  for (const auto& entry : stages_) {
    Stage& stage = *entry.second;
    const Role role = plan_.launches[entry.first].role;
    std::set<std::tuple<PathId, Term, std::uint32_t, std::uint64_t>> seen;
    for (const Access& store : stage.trace.accesses) {
      if (!store.writes() || stage.setting.memories[store.object].buffer != buffer ||
          role == Role::Postcondition ||
          !seen.emplace(store.path, store.offset, store.object, store.bytes).second)
        continue;
      session_.budget.workOn(results_.where = stage.locationOf(store.pc));
      if (store.bytes % unit != 0)
        refuseResult("a store is to a part of an element", results_.where);
      const bool matches = forAny(stage, store.path, [&](const Coordinates& at, Context context) {
        const Polynomial start = stage.substitutionFor(at)(stage.addressOf(store, unit));
        for (Int lane = 0; lane < Int{store.bytes / unit}; ++lane) {
          const Polynomial index = indices_.simplify(context, start + lane);
          const Formula isLeft =
              role == Role::Kernel
                  ? kAlways
                  : indices_.algebra.negate(isWritten(Role::Kernel, buffer, index, context));
          if (indices_.excludes(context, isLeft,
                                role == Role::Kernel ? arith::Effort::Quick : arith::Effort::Full))
            continue;
          const Context left = indices_.prover.extend(context, isLeft);
          const Term expected =
              evaluator_.cellAfter(lastOf(Role::Reference), buffer, index, type, left);
          if (!agree(entry.first == last ? evaluator_.cellAfter(last, store, at, index, type, left)
                                         : evaluator_.cellAfter(last, buffer, index, type, left),
                     expected, left))
            return false;
        }
        return true;
      });
      if (!matches) return false;
    }
  }
  ++results_.claims;
  return true;
}

bool ResultCheck::meetsClaims(std::uint32_t launch) {
  Stage& stage = *stages_.at(launch);
  term::Store& store = values_.store;
  for (const Check& check : stage.trace.checks) {
    if (check.kind != plan::Kind::WrongResult) continue;
    session_.budget.workOn(results_.where = stage.locationOf(check.pc));
    const bool holds = forAny(stage, check.path, [&](const Coordinates& at, Context context) {
      const auto valueOf = [&](Term term) {
        return evaluator_.settle(evaluator_.valueOf(launch, term, at, context), context, true);
      };
      Term claim = valueOf(check.holds);
      for (const Term condition : stage.reachOf(check.path).data)
        claim = store.either(store.negate(valueOf(condition)), claim);
      review(claim, true);
      noteRounding(claim, context);
      return comparison_.holds(context, claim);
    });
    if (!holds) return false;
    ++results_.claims;
  }
  return true;
}

bool ResultCheck::meetsModel() {
  if (plan_.claims.empty()) return true;
  Setting& setting = stages_.at(lastOf(Role::Kernel))->setting;
  model_ = traceOfClaims(setting);
  findInvariants(ofModel_.emplace(setting, model_.trace, vocabulary_));
  const auto launch = static_cast<std::uint32_t>(plan_.launches.size());
  Stage& stage = *(stages_[launch] = std::make_unique<Stage>(*ofModel_, indices_));
  for (std::size_t number = 0; number < plan_.claims.size(); ++number) {
    const ClaimTrace::Claim& claim = model_.claims[number];
    session_.budget.workOn(results_.where = plan_.claims[number].location);
    const bool holds = forAny(stage, claim.path, [&](const Coordinates& at, Context context) {
      const Term actual = evaluator_.valueOf(launch, claim.actual, at, context);
      if (claim.expected != kTrue)
        return agree(actual, evaluator_.valueOf(launch, claim.expected, at, context), context,
                     plan_.claims[number].tolerance);
      const Term condition = evaluator_.settle(actual, context, true);
      review(condition, true);
      noteRounding(condition, context);
      return comparison_.holds(context, condition);
    });
    if (!holds) return false;
    ++results_.claims;
  }
  return true;
}

Results ResultCheck::finish() {
  const auto all = [](const auto& items, const auto& holds) {
    return std::ranges::all_of(items, holds);
  };
  results_.hold =
      all(goals_.outputs, [&](std::uint32_t buffer) { return isFilled(buffer); }) &&
      all(goals_.compared, [&](std::uint32_t buffer) { return matchesReference(buffer); }) &&
      all(stages_, [&](const auto& entry) { return meetsClaims(entry.first); }) && meetsModel();
  results_.assumptions.assign(comparison_.assumptions.begin(), comparison_.assumptions.end());
  results_.bound = comparison_.bound;
  results_.shortfall = comparison_.shortfall;
  results_.skipsOpenCells = comparison_.skipsOpenCells;
  Knowledge& kernel = stages_.at(lastOf(Role::Kernel))->knowledge;
  if (results_.hold) comparison_.mismatches.clear();
  for (auto& [formulas, cells] : comparison_.mismatches) {
    for (const Formula fact : indices_.prover.factsOf(formulas)) formulas.push_back(fact);
    std::optional<Example> example = exampleOf(kernel, formulas, {}, cells);
    if (!example) continue;
    std::erase_if(example->inputs.cells, [&](const auto& cell) {
      return session_.terms.symbol(cell.first.first).isArray;
    });
    if (std::ranges::none_of(results_.suspects, [&](const Example& old) {
          return old.inputs.cells == example->inputs.cells;
        }))
      results_.suspects.push_back(std::move(*example));
    if (results_.suspects.size() == kMostSuspects) break;
  }
  return std::move(results_);
}

}  // namespace clprove::summary
