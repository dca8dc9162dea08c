#include "floats/bounds/analysis.hpp"

#include <bit>
#include <cmath>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/intervals/conversions.hpp"
#include "term/literal_reading.hpp"

namespace clprove::floats {

namespace {

constexpr std::uint64_t kStepsPerCharge = 1 << 12;

FloatRange rangeOfTruth(std::optional<bool> truth) {
  return FloatRange::of({truth == true ? 1.0 : 0.0, truth == false ? 0.0 : 1.0});
}

std::uint32_t headOf(const Node& node, Type operand) {
  return static_cast<unsigned>(node.op) | (node.a == node.b ? 0x80 : 0) | node.type.code() << 8 |
         node.aux << 16 | operand.code() << 24;
}

}  // namespace

Analysis::Analysis(const Problem& problem, Options options)
    : problem_(problem),
      store_(problem.store),
      options_(std::move(options)),
      estimates_(1),
      anything_(add({})),
      nothing_(add(exactly(FloatRange::only(0)))),
      relations_(
          store_,
          [this](Term term) { return !of(term).exact.mayBeNan && !of(term).device.mayBeNan; },
          [this](Term term) { return of(term).exact.low() >= 0 && of(term).device.low() >= 0; }) {}

Analysis::Id Analysis::add(const Estimate& estimate) {
  estimates_.push_back(estimate);
  return estimates_.size() - 1;
}

std::optional<bool> Analysis::truthOnDevice(Term condition) {
  const RealRange range = of(condition).device.numbers;
  return range.isPoint() ? std::optional(range.low != 0) : std::nullopt;
}

Analysis::Id Analysis::peek(Scope& scope, Term term) {
  if (term == kNone) return nothing_;
  if (scope.parent == nullptr) return everywhere_.get(term);
  if (term < scope.oldest) return find(*scope.parent, term);
  const auto found = scope.known.find(term);
  return found == scope.known.end() ? 0 : found->second;
}

std::array<Term, 3> Analysis::sourcesOf(const Node& node) {
  if (const Term alias = choiceOfFloats(store_, node); alias != kNone) return {alias};
  if (node.op == Op::Call && passesOperand(node)) return {node.a};
  if (node.op == Op::Call && term::Function{node.aux} == term::Function::Unspecified) return {};
  return term::operands(node);
}

Analysis::Id Analysis::find(Scope& scope, Term root) {
  if (!std::exchange(hasAssumed_, true)) {
    for (const auto& [cell, range] : options_.box) {
      const FloatRange part = FloatRange::of(range);
      state(root_, cell, narrowed(find(root_, cell), part, part));
    }
    for (const Term assumption : problem_.solver.assumptions()) {
      if (store_.has(assumption, term::kHasFloat) && !store_.has(assumption, term::kHasChoice))
        assume(root_, assumption, true);
    }
    everywhere_.clear();
  }
  if (const Id known = peek(scope, root); known != 0) return known;
  const std::size_t base = stack_.size();
  term::demand(stack_, root, [&](Term term) {
    if (peek(scope, term) != 0) return kNone;
    const Node& node = store_.node(term);
    const bool isInner = scope.parent != nullptr;
    const bool hasFloats = (node.flags & term::kHasFloat) != 0;
    const bool isInherited = isInner && (node.op <= Op::Input ||
                                         (scope.reach != 0 && stack_.size() - base > scope.reach));
    std::array<Id, 3> ids{nothing_, nothing_, nothing_};
    const std::array<Term, 3> sources =
        hasFloats && !isInherited ? sourcesOf(node) : std::array<Term, 3>{};
    for (unsigned i = 0; i < sources.size(); ++i) {
      if ((ids[i] = peek(scope, sources[i])) == 0) return sources[i];
    }
    if (++steps_ % kStepsPerCharge == 0) problem_.budget.burn(kStepsPerCharge / 2);
    stepsInScopes_ += isInner ? 1 : 0;
    Id id = isInherited ? find(*scope.parent, term) : compute(scope, term, ids);
    if (isInner && !isInherited) {
      const Id outer = find(*scope.parent, term);
      const bool isWorse = estimates_[outer].isAccurate() && !estimates_[id].isAccurate();
      const Estimate& other = estimates_[isWorse ? id : outer];
      id = narrowed(isWorse ? outer : id, other.exact, other.device);
    }
    if (const auto fact = scope.facts.find(term); fact != scope.facts.end())
      id = narrowed(id, estimates_[fact->second].exact, estimates_[fact->second].device);
    (isInner ? scope.known[term] : everywhere_[term]) = id;
    return kNone;
  });
  return peek(scope, root);
}

Analysis::Id Analysis::narrowed(Id id, const FloatRange& exact, const FloatRange& device) {
  const Estimate& wide = estimates_[id];
  const FloatRange x = meet(wide.exact, exact);
  const FloatRange y = meet(wide.device, device);
  if (x == wide.exact && y == wide.device) return id;
  const auto flag = [](bool first, bool second) {
    return (first ? 1.0 : 0.0) + (second ? 2.0 : 0.0);
  };
  const auto [entry, isNew] = narrowings_.try_emplace(
      {id,
       {x.numbers.low, x.numbers.high, y.numbers.low, y.numbers.high, flag(x.mayBeNan, y.mayBeNan),
        flag(x.mayBeMinus, y.mayBeMinus), flag(x.mayBePlus, y.mayBePlus)}});
  if (isNew) {
    entry->second = add(wide);
    Estimate& narrow = estimates_.back();
    narrow.exact = x;
    narrow.device = y;
    if (!y.mayBeInfinite() && x.numbers.magnitude() < narrow.overflow) narrow.overflow = kNoBound;
  }
  return entry->second;
}

Analysis::Id Analysis::ofLeaf(Term term) {
  const Node& node = store_.node(term);
  const term::Format format(node.type);
  if (const auto value = valueOf(store_, term)) {
    Estimate constant = exactly(FloatRange::only(*value));
    constant.quantum = term::kInfinite;
    if (std::isfinite(*value) && *value != 0) {
      const term::Dyadic parts = term::toDyadic(node.type, store_.immediate(term));
      constant.quantum = std::ldexp(1.0, parts.exponent + std::countr_zero(parts.significand));
      if (const double slack = options_.rereadsConstants
                                   ? term::roundingOfLiteral(node.type, store_.immediate(term))
                                   : 0;
          slack != 0) {
        constant.exact.numbers = constant.exact.numbers + RealRange::around(slack);
        constant.error = ErrorBound{Wide{slack} / constant.exact.numbers.least()}.raised();
        constant.quantum = 0;
      }
    }
    return add(constant);
  }
  const term::SymbolId id = symbolOf(store_, node);
  const term::Symbol& symbol = store_.symbol(id);
  const bool hasRange = symbol.range && symbol.scalar.type.isFloat();
  if (!hasRange && symbol.role == term::Symbol::Role::Choice) return anything_;
  const bool isOpen = !hasRange && options_.isOpen(term);
  const auto [entry, isNew] =
      operations_.try_emplace({node.type.code(), id, isOpen ? 1U : 0U, ~0U});
  if (isNew) {
    FloatRange range{RealRange::around(format.largest), isOpen, isOpen, isOpen};
    if (hasRange)
      range = meet({range.numbers}, FloatRange::between(toDouble(node.type, symbol.range->low),
                                                        toDouble(node.type, symbol.range->high)));
    entry->second = add(exactly(range));
  }
  return entry->second;
}

FloatRange Analysis::rangeOfInteger(const Scope& scope, Term integer, bool isSigned) {
  return term::intervals::asReals(problem_.intervals.under(scope.guard, integer), isSigned);
}

Estimate Analysis::ofTest(const Node& node, Estimate a, Estimate b) {
  const Type type = store_.type(node.a);
  const bool asksForSpecials = node.op == Op::FIsNan || !a.exact.isOrdered() ||
                               a.exact.numbers.isEmpty() || b.exact.numbers.isEmpty();
  if (options_.rounder.isOn) {
    a = asOperand(type, a);
    b = asOperand(type, b);
  }
  Estimate test{.exact = rangeOfTruth(testResult(node.op, a.exact, b.exact)),
                .device = rangeOfTruth(testResult(node.op, a.device, b.device)),
                .rounds = false,
                .isCalm = a.isCalm && b.isCalm};
  const auto clearsGap = [](const Estimate& x, const Estimate& zero) {
    return zero.device == FloatRange::only(0) && zero.error.isZero() && x.gap > 0 &&
           x.error.ratioFrom(x.gap) < 0.5;
  };
  const bool agrees = a.isAccurate() && b.isAccurate() &&
                      (asksForSpecials || (a.error.isZero() && b.error.isZero()) ||
                       clearsGap(a, b) || clearsGap(b, a));
  if (agrees || hull(test.exact, test.device).numbers.isPoint()) test.error = {};
  return test;
}

Analysis::Id Analysis::ofInteger(Term term, const std::array<Id, 3>& ids) {
  const Node& node = store_.node(term);
  const bool hasFloats = store_.has(term, term::kHasFloat);
  if (!hasFloats && node.type != term::kBool) return nothing_;
  const std::optional<bool> truth =
      node.type == term::kBool ? problem_.intervals.truth(term) : std::nullopt;
  const auto [entry, isNew] = operations_.try_emplace(
      truth || !hasFloats
          ? std::array<std::uint32_t, 4>{0, truth ? 1U : 0U, truth == true ? 1U : 0U, ~1U}
          : std::array<std::uint32_t, 4>{headOf(node, store_.type(node.a)), ids[0], ids[1],
                                         ids[2]});
  if (!isNew) return entry->second;
  if (truth || !hasFloats) return entry->second = add(exactly(rangeOfTruth(truth)));
  const Estimate& a = estimates_[ids[0]];
  const Estimate& b = estimates_[ids[1]];
  const Estimate& c = estimates_[ids[2]];
  if (node.op >= Op::FEq && node.op <= Op::FIsNan) return entry->second = add(ofTest(node, a, b));
  Estimate result = exactly(node.type == term::kBool ? rangeOfTruth({}) : FloatRange::only(0));
  // The bits of a zero or of NaN may differ.
  const bool readsBits = node.op == Op::Call || ((node.op == Op::Bitcast || node.op == Op::Eq) &&
                                                 store_.type(node.a).isFloat());
  const bool isCopy = node.op == Op::Bitcast && isFloatCell(store_, store_.node(node.a));
  const auto isStable = [](const Estimate& x) { return x.isAccurate() && x.error.isZero(); };
  const bool isSame =
      isStable(a) && isStable(b) && isStable(c) && !readsBits &&
      (!isConversionToInteger(node.op) || node.op >= Op::FToSSat ||
       (!a.exact.mayBeSpecial() &&
        a.exact.low() > (node.op == Op::FToS ? -std::ldexp(1.0, node.type.bits() - 1) : -1) &&
        a.exact.high() < std::ldexp(1.0, node.type.bits() - (node.op == Op::FToS ? 1 : 0))));
  if (!isSame) result.error.absolute = kNoBound;
  result.isCalm = a.isCalm && b.isCalm && c.isCalm;
  if (node.type == term::kBool && (node.op == Op::And || node.op == Op::Or || node.op == Op::Not)) {
    const Node junction{node.op == Op::And ? Op::FMin : Op::FMax};
    for (const auto side : {&Estimate::exact, &Estimate::device})
      result.*side = node.op == Op::Not ? exactResult({Op::FSub}, FloatRange::only(1), a.*side, {})
                                        : exactResult(junction, a.*side, b.*side, {});
    if (hull(result.exact, result.device).numbers.isPoint()) result.error = {};
  }
  if (node.op != Op::Bitcast) return entry->second = add(result);
  operations_.erase(entry);
  return isCopy ? nothing_ : add(result);
}

Analysis::Id Analysis::ofOperation(Scope& scope, const Node& node, std::array<Id, 3> ids) {
  if (node.op == Op::Call && takesInteger(term::Function{node.aux})) {
    Estimate whole = exactly(rangeOfInteger(scope, node.b, true));
    whole.error = estimates_[ids[1]].error;
    ids[1] = add(whole);
  }
  const Type operand = store_.type(node.a);
  const auto [entry, isNew] =
      operations_.try_emplace({headOf(node, operand), ids[0], ids[1], ids[2]});
  if (isNew)
    entry->second = add(options_.rounder.apply(node, operand, estimates_[ids[0]],
                                               estimates_[ids[1]], estimates_[ids[2]]));
  return entry->second;
}

Analysis::Id Analysis::ofTwoViews(Scope& scope, Term term, const std::array<Id, 3>& ids) {
  const Node& node = store_.node(term);
  const Node& real = store_.node(node.a);
  if (!options_.rounder.isOn) return ids[0];
  if (const term::Reordering kind{node.aux}; kind != term::Reordering::None) {
    const bool isFused = real.op == Op::Fma || real.op == Op::FMulAdd;
    if (real.op != Op::FAdd && real.op != Op::FSub && !isFused)
      return add({.exact = estimates_[ids[0]].exact});
    const Id a = isFused ? find(scope, store_.verbatim(Op::FMul, node.type, real.a, real.b))
                         : find(scope, real.a);
    const Id b = find(scope, isFused ? real.c : real.b);
    const auto [entry, isNew] =
        operations_.try_emplace({headOf(node, node.type), a, b, real.op == Op::FSub ? 1U : 0U});
    if (isNew)
      entry->second = add(options_.rounder.addInAnyOrder(
          node.type, kind, estimates_[a], real.op == Op::FSub ? -estimates_[b] : estimates_[b]));
    return entry->second;
  }
  // A call on the device's side is the formula's own function.
  Term onDevice = node.b;
  if (store_.node(onDevice).op == Op::Call && !std::isinf(allowedUlps(store_.node(onDevice))))
    return ids[1];
  if (const Node& choice = store_.node(onDevice);
      choice.op == Op::Ite && estimates_[find(scope, choice.a)].device.numbers.low == 1)
    onDevice = choice.b;
  if (onDevice == node.a) return ids[0];
  const Estimate& formula = estimates_[ids[0]];
  Estimate result{.exact = formula.exact, .device = estimates_[find(scope, onDevice)].device};
  // min(max(anything, formula - margin), formula + margin), in either order of the operands
  const auto marginIn = [&](Term side, Op op, Op offset) -> std::pair<Term, Term> {
    const Node& outer = store_.node(side);
    for (const auto& [limit, rest] : {std::pair(outer.a, outer.b), std::pair(outer.b, outer.a)}) {
      const Node& end = store_.node(limit);
      if (outer.op == op && end.op == offset &&
          (end.a == node.a || (offset == Op::FAdd && end.b == node.a)))
        return {limit, rest};
    }
    return {};
  };
  const auto [high, inner] = marginIn(onDevice, Op::FMin, Op::FAdd);
  const Term low = inner == kNone ? kNone : marginIn(inner, Op::FMax, Op::FSub).first;
  if (low != kNone && formula.isAccurate() && !result.device.mayBeSpecial() &&
      !estimates_[find(scope, low)].device.mayBeSpecial()) {
    const Wide margin = estimates_[find(scope, store_.node(low).b)].device.numbers.magnitude();
    const Node& top = store_.node(high);
    if ((top.a == node.a ? top.b : top.a) == store_.node(low).b) {
      result.error = formula.error;
      result.error.absolute += margin;
      result = options_.rounder.round(node.type, result, 1);
      result.isCalm = formula.isCalm;
    }
  }
  return add(result);
}

/// Only the `half_` functions have a bound.
Analysis::Id Analysis::ofImprecise(Scope& scope, const Node& node, Id formula) {
  if (!options_.rounder.isOn) return formula;
  const Node& first = store_.node(node.a);
  if (first.op == Op::Call && passesOperand(first) && !store_.isConstant(node.b)) return formula;
  Estimate result{.exact = estimates_[formula].exact};
  const bool isCoarse = store_.isConstant(node.b) && store_.type(node.b) == term::kI32 &&
                        (store_.immediate(node.b) & term::kCoarseBit) != 0;
  const bool isPeriodic =
      first.op == Op::Call && (term::Function{first.aux} == term::Function::Sin ||
                               term::Function{first.aux} == term::Function::Cos ||
                               term::Function{first.aux} == term::Function::Tan);
  if (!isCoarse || (isPeriodic && estimates_[find(scope, first.a)].device.numbers.magnitude() >
                                      term::kCoarseDomain))
    return add(result);
  // The formula's own range and error hold its exact value on the device's operands.
  result = options_.rounder.round(node.type, estimates_[formula], term::kCoarseUlps);
  result.device = rounded(node.type, result.device, term::kCoarseUlps);
  result.isCalm &= !result.device.mayBeSpecial();
  result.rounds = true;
  result.quantum = result.gap = 0;
  return add(result);
}

Analysis::Id Analysis::compute(Scope& scope, Term term, const std::array<Id, 3>& ids) {
  const Node& node = store_.node(term);
  if (node.op >= Op::FEq && node.op <= Op::FLe && scope.parent == nullptr) {
    findPeak(store_.isConstant(node.a) ? node.b : node.a);
    return ofInteger(term, {everywhere_.get(node.a), everywhere_.get(node.b), nothing_});
  }
  if (!node.type.isFloat()) return ofInteger(term, ids);
  if (const auto fold = problem_.folds.find(term); fold != problem_.folds.end())
    return ofFold(node.type, fold->second);
  if (node.op == Op::Const || isFloatCell(store_, node)) {
    const Id leaf = ofLeaf(term);
    if (estimates_[ids[0]].error.exists()) return leaf;
    // The device may read another cell.
    Estimate any = estimates_[leaf];
    any.error = {.absolute = any.exact.mayBeSpecial()
                                 ? kNoBound
                                 : (any.exact.numbers + -any.exact.numbers).high};
    return add(any);
  }
  switch (node.op) {
    case Op::Bitcast:
      if (store_.node(node.a).op == Op::Ite) return ids[0];
      return add({.error = estimates_[ids[0]].error, .rounds = false});
    case Op::Ite: return ofChoice(scope, node, ids);
    case Op::Reordered: return ofTwoViews(scope, term, ids);
    case Op::SToF:
    case Op::UToF: {
      const FloatRange range = rangeOfInteger(scope, node.a, node.op == Op::SToF);
      const Id whole = narrowed(anything_, range, range);
      const auto [entry, isNew] =
          operations_.try_emplace({headOf(node, term::kI64), whole, ids[0], 0});
      if (isNew) {
        entry->second =
            add(options_.rounder.fromInteger(node, range, estimates_[ids[0]].error.exists()));
        estimates_.back().isCalm &= estimates_[ids[0]].isCalm;
      }
      return entry->second;
    }
    case Op::Call:
      if (passesOperand(node)) return ofImprecise(scope, node, ids[0]);
      if (term::Function{node.aux} == term::Function::Unspecified) return anything_;
      break;
    default: break;
  }
  std::array<Id, 3> refined = ids;
  if (node.op == Op::FDiv || node.op == Op::FSqrt || node.op == Op::Call) {
    const unsigned at = node.op == Op::FDiv ? 1 : 0;
    const Term sum = term::operands(node)[at];
    findPeak(sum);
    const Estimate& raised = of(sum);
    refined[at] = scope.parent == nullptr ? everywhere_.get(sum)
                                          : narrowed(ids[at], raised.exact, raised.device);
  }
  return related(scope, term, ofOperation(scope, node, refined));
}

}  // namespace clprove::floats
