// Estimates each arm of a choice where it is taken, and what it costs to take the wrong one.
#include <cmath>

#include "floats/bounds/analysis.hpp"

namespace clprove::floats {

namespace {

constexpr std::size_t kNear = 10;
/// Scopes may take this many steps, and so many more for each outside them.
constexpr std::uint64_t kStepsForScopes = 1 << 22;
constexpr std::uint64_t kScopeStepsPerStep = 32;

bool isTroubled(const Estimate& x) { return !x.isCalm || !x.isAccurate(); }

/// Without the numbers nearer to zero than `gap`, as far as a range can say that.
FloatRange beyond(FloatRange x, double gap) {
  if (x.numbers.low == 0) x.numbers = meet(x.numbers, {gap, term::kInfinite});
  if (x.numbers.high == 0) x.numbers = meet(x.numbers, {-term::kInfinite, -gap});
  return x;
}

}  // namespace

void Analysis::state(Scope& scope, Term term, Id fact) {
  const Estimate& estimate = estimates_[fact];
  const auto isNone = [](const FloatRange& x) { return !x.isOrdered() && !x.mayBeNan; };
  scope.isEmpty |= isNone(estimate.exact) && isNone(estimate.device);
  const auto [entry, isNew] = scope.facts.try_emplace(term, fact);
  if (!isNew) entry->second = narrowed(entry->second, estimate.exact, estimate.device);
  scope.oldest = std::min(scope.oldest, term);
  const Node& node = store_.node(term);
  if (node.op != Op::FAbs) return;
  const term::Format format(node.type);
  const FloatRange signless = hull(estimate.device, -estimate.device);
  const FloatRange device =
      estimate.device.numbers.contains(0)
          ? hull(signless, FloatRange::of(RealRange::around(format.smallestNormal)))
          : signless;
  state(scope, node.a, narrowed(anything_, hull(estimate.exact, -estimate.exact), device));
}

/// In a scope the exact ranges hold where the condition does over the reals, the device's where it
/// does there, and errors where both do. An assumption rounds, and so bounds only cells.
void Analysis::assume(Scope& scope, Term condition, bool outcome) {
  Scope& outer = scope.parent != nullptr ? *scope.parent : scope;
  const bool isAssumption = scope.parent == nullptr;
  std::size_t room = isAssumption ? ~std::size_t{0} : 16;
  for (std::vector pending{std::pair(condition, outcome)}; !pending.empty() && room-- != 0;) {
    const auto [term, holds] = pending.back();
    pending.pop_back();
    const Node& node = store_.node(term);
    if (!isAssumption) {
      const FloatRange truth = FloatRange::only(holds ? 1 : 0);
      state(scope, term, narrowed(find(outer, term), truth, truth));
      if (!store_.has(term, term::kHasFloat))
        scope.guard = store_.both(scope.guard, holds ? term : store_.negate(term));
    }
    if (node.op == Op::Not) pending.emplace_back(node.a, !holds);
    if (node.op == (holds ? Op::And : Op::Or))
      pending.insert(pending.end(), {{node.a, holds}, {node.b, holds}});
    if (node.op < Op::FEq || node.op > Op::FIsNan) continue;
    for (const bool isLeft : {true, false}) {
      const Term side = isLeft ? node.a : node.b;
      const Term opposite = isLeft ? node.b : node.a;
      if (side == kNone || store_.isConstant(side)) continue;
      const Node& read = store_.node(side);
      if (isAssumption && !isFloatCell(store_, read.op == Op::FAbs ? store_.node(read.a) : read))
        continue;
      const Id id = find(outer, side);
      const Estimate& x = estimates_[id];
      const Estimate& other = estimates_[find(outer, opposite)];
      FloatRange device = constrain(node.op, holds, isLeft, read.type, x.device, other.device);
      FloatRange exact =
          isAssumption ? device : constrain(node.op, holds, isLeft, x.exact, other.exact);
      const bool excludesZero = valueOf(store_, opposite) == 0 && holds == (node.op == Op::FLt);
      if (excludesZero && x.gap > 0) {
        device = beyond(meet(device, x.device), x.gap);
        exact = beyond(exact, x.gap);
      }
      state(scope, side, narrowed(id, exact, device));
    }
  }
}

/// First only the operations near the top are estimated again, and all if that is not enough.
Analysis::Id Analysis::ofArm(Scope& scope, const Node& choice, bool outcome) {
  const Term arm = outcome ? choice.b : choice.c;
  Id id = find(scope, arm);
  const bool mayNest =
      scope.reach == 0 && (scope.parent == nullptr || scope.parent->parent == nullptr);
  const auto hasSteps = [&] {
    return stepsInScopes_ < kStepsForScopes + kScopeStepsPerStep * (steps_ - stepsInScopes_);
  };
  if (store_.isConstant(arm) || !mayNest || !hasSteps()) return id;
  if (store_.has(choice.a, term::kHasFloat) || isTroubled(estimates_[id])) {
    Scope near{.parent = &scope, .reach = kNear, .guard = scope.guard};
    assume(near, choice.a, outcome);
    id = find(near, arm);
  }
  if (!isTroubled(estimates_[id]) || scope.parent != nullptr) return id;
  std::unique_ptr<Scope>& slot = deepScopes_[{choice.a, outcome}];
  Scope* deep = slot.get();
  if (deep == nullptr) {
    deep = (slot = std::make_unique<Scope>(Scope{&scope})).get();
    assume(*deep, choice.a, outcome);
  }
  return find(*deep, arm);
}

/// It can happen only where the sides of the comparison are within their errors of each other.
ErrorBound Analysis::errorOfWrongArm(Scope& scope, const Node& node) {
  Scope border{.parent = &scope, .reach = kNear, .guard = scope.guard};
  const Node& test =
      store_.node(store_.node(node.a).op == Op::Not ? store_.node(node.a).a : node.a);
  if (test.op >= Op::FEq && test.op <= Op::FLe && scope.reach == 0) {
    const Type type = store_.type(test.a);
    const std::array<Estimate, 2> sides{asOperand(type, estimates_[find(scope, test.a)]),
                                        asOperand(type, estimates_[find(scope, test.b)])};
    for (unsigned i = 0; i < 2 && sides[0].isAccurate() && sides[1].isAccurate(); ++i) {
      const Estimate& own = sides[i];
      const Estimate& other = sides[1 - i];
      const bool isLinear = own.error.root == 0 && own.error.relative < 0.25;
      const Wide width =
          2 * (other.absoluteError() +
               std::min(own.absoluteError(),
                        isLinear ? own.error.upTo(other.exact.numbers.magnitude()) : kNoBound));
      const RealRange near =
          other.exact.numbers +
          RealRange::around(std::nextafter(static_cast<double>(2 * width), term::kInfinite));
      const Term side = i == 0 ? test.a : test.b;
      if (!store_.isConstant(side))
        state(border, side,
              narrowed(find(scope, side), FloatRange::of(near), FloatRange::of(near)));
    }
  }
  const Estimate& yes = estimates_[find(border, node.b)];
  const Estimate& no = estimates_[find(border, node.c)];
  const Estimate both = either(yes, no);
  if (!both.isAccurate() || both.exact.mayBeSpecial()) return {.absolute = kNoBound};
  const Wide error = (yes.exact.numbers + -no.exact.numbers).magnitude() + both.absoluteError();
  const RealRange size = both.exact.numbers;
  if (size.least() > 0 && size.magnitude() <= 4 * size.least())
    return ErrorBound{error / size.least()}.raised();
  return ErrorBound{.absolute = error}.raised();
}

Analysis::Id Analysis::ofChoice(Scope& scope, const Node& node, const std::array<Id, 3>& ids) {
  const Estimate& test = estimates_[ids[0]];
  const auto isOrdered = [&](Id id) {
    return !estimates_[id].exact.mayBeNan && !estimates_[id].device.mayBeNan;
  };
  if (const auto extremum = asExtremum(store_, node);
      extremum && isOrdered(ids[1]) && isOrdered(ids[2])) {
    // The arm is copied as it is, whereas the comparison may have taken it for zero.
    const Id id = ofOperation(scope, {extremum->op, node.type, 0, 0, node.b, node.c},
                              {ids[1], ids[2], nothing_});
    const term::Format format(node.type);
    if (!format.mayFlush() || estimates_[id].device.numbers.least() >= format.smallestNormal)
      return id;
    const auto [entry, isNew] = operations_.try_emplace({0, id, node.type.code(), ~2U});
    if (isNew) {
      entry->second = add(estimates_[id]);
      Estimate& copied = estimates_.back();
      copied.device.numbers =
          meet(hull(copied.device.numbers, RealRange::around(format.smallestNormal)),
               hull(estimates_[ids[1]].device.numbers, estimates_[ids[2]].device.numbers));
      if (!copied.error.isZero()) copied.error.absolute += 2 * format.smallestNormal;
    }
    return entry->second;
  }
  const RealRange outcomes = hull(test.exact, test.device).numbers;
  if (outcomes.isPoint()) return ofArm(scope, node, outcomes.low != 0);
  const Id yes = ofArm(scope, node, true);
  const Id no = ofArm(scope, node, false);
  if (test.error.exists() && test.isCalm) {
    const auto [entry, isNew] = operations_.try_emplace({0, yes, no, ~3U});
    if (isNew) entry->second = add(either(estimates_[yes], estimates_[no]));
    return entry->second;
  }
  Estimate both = either(estimates_[yes], estimates_[no]);
  both.isCalm &= test.isCalm;
  if (!test.error.exists()) {
    const ErrorBound wrong = errorOfWrongArm(scope, node);
    both.error = {std::max(both.error.relative, wrong.relative), both.error.root,
                  std::max(both.error.absolute, wrong.absolute)};
    if (both.pool.count != 0) both.pool.error = {.absolute = kNoBound};
    both.coversFlush = false;
  }
  return add(both);
}

}  // namespace clprove::floats
