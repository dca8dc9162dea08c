#include "floats/specials/lifting.hpp"

#include <fmt/core.h>

#include <cmath>

#include "solver/core/logic.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/numeric/image.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

using Role = term::Symbol::Role;

Lifting::Lifting(const Problem& problem, const Footprint& footprint, Analysis& analysis,
                 Cells cells)
    : masks(problem),
      problem_(problem),
      store_(problem.store),
      footprint_(footprint),
      analysis_(analysis),
      finiteness_(store_) {
  if (cells == Cells::FiniteUnlessTested || !footprint.hasOpenCells()) return;
  // Where a condition of the reference matters, the cells that it compares are finite.
  computed_ = footprint.whereComputed(
      masks, [&](Term condition) { return masks.of((*this)(condition).value); });
  listStretches();
  lifted_.clear();
  cells_ = cells;
}

bool Lifting::isPlain(Term term) const {
  const std::uint8_t flags = store_.node(term).flags;
  if ((flags & term::kHasFloat) == 0) return true;
  return (flags & (term::kHasNonFinite | term::kHasPartial | term::kHasChoice)) == 0 &&
         !footprint_.hasOpenCells();
}

Lifted Lifting::operator()(Term root) {
  std::uint64_t steps = 0;
  if (known(root).value == kNone) {
    term::demand(stack_, root, [&](Term term) {
      if (++steps % (1 << 14) == 0) problem_.budget.burn(1 << 12);
      return step(term);
    });
  }
  return known(root);
}

Lifted Lifting::claim(Term condition) {
  bool isOpen = false;
  const Term decided = term::rebuild(store_, condition, [&](Term term) {
    const Node& node = store_.node(term);
    if (node.type.isFloat() || !store_.has(term, term::kHasFloat)) return term;
    if (!term::testsForSpecials(store_, node)) return kNone;
    if (const auto truth = analysis_.truthOnDevice(term)) return *truth ? kTrue : kFalse;
    const auto isRead = [&](Term side) {
      const Node& read = store_.node(side);
      return side == kNone || read.op == Op::Const ||
             isFloatCell(store_, read.op == Op::FAbs ? store_.node(read.a) : read);
    };
    if (isRead(node.a) && isRead(node.b)) return term;
    isOpen = true;
    return masks.termOf(unknownMask(term, About::Value));
  });
  Lifted result = (*this)(decided);
  result.hasUnknowns |= isOpen;
  return result;
}

Term Lifting::step(Term term) {
  if (known(term).value != kNone) return kNone;
  const Node& node = store_.node(term);
  std::array<Term, 3> parts = term::operands(node);
  const Term alias = choiceOfFloats(store_, node);
  const Term tested = signTested(store_, node);
  if (alias != kNone || tested != kNone) parts = {alias != kNone ? alias : tested};
  if (passesOperand(node)) parts = {node.a};
  std::array<Lifted, 3> x;
  for (unsigned i = 0; i < parts.size() && parts[i] != kNone; ++i) {
    x[i] = known(parts[i]);
    if (x[i].value == kNone) return parts[i];
  }
  if (node.op == Op::FDiv || node.op == Op::FSqrt || node.op == Op::Call) {
    const Lifted& critical = x[node.op == Op::FDiv ? 1 : 0];
    const bool hasDomain =
        node.op != Op::Call || term::domainOf(term::Function{node.aux}) != RealRange::all();
    if (hasDomain && critical.isNumber() && !std::exchange(isNoted_[critical.value], true))
      masks.noteTotal(critical.value);
  }
  Lifted result = alias != kNone ? x[0] : lift(term, node, x);
  for (const Lifted& operand : x) result.hasUnknowns |= operand.hasUnknowns;
  if (!result.isNumber()) {
    if (node.op == Op::Ite) {
      result.pole = masks.choose(masks.of(x[0].value), x[1].pole, x[2].pole);
    } else {
      for (const Lifted& operand : x) result.pole = masks.either(result.pole, operand.pole);
    }
    result.pole = masks.both(result.pole, isSpecial(result));
    if (isSpecial(result).isAlways()) result.value = number(store_, node.type, 0);
  }
  lifted_[term] = result;
  return kNone;
}

Term Lifting::remake(Term term, const std::array<Lifted, 3>& x) {
  const Node& node = store_.node(term);
  if (node.op == Op::Reordered || (node.op == Op::Call && passesOperand(node)))
    return x[0].value == node.a ? term : x[0].value;
  return solver::withOperands(store_, term, {x[0].value, x[1].value, x[2].value});
}

Lifted Lifting::lift(Term term, const Node& node, const std::array<Lifted, 3>& x) {
  const auto& [a, b, c] = x;
  if (const Term tested = signTested(store_, node); tested != kNone) {
    const Mask nan = isNan(a);
    if (nan.isNever() && isFloatCell(store_, store_.node(tested)) && a.isNumber() &&
        a.value == tested)
      return {term};
    return {masks.termOf(nan.isNever()
                             ? signBit(a)
                             : masks.choose(nan, unknownMask(tested, About::Sign), signBit(a)))};
  }
  switch (node.op) {
    case Op::Const: {
      const double value = valueOf(store_, term).value_or(0);
      if (std::isfinite(value)) return {term};
      return {term, value < 0 ? Mask() : Mask::always(), value > 0 ? Mask() : Mask::always()};
    }
    case Op::Input: return cell(term, term);
    case Op::InputAt:
      return node.type.isFloat() ? cell(term, remake(term, x)) : Lifted{remake(term, x)};
    case Op::Ite:
      return node.type.isFloat() ? choice(node, a.value, b, c) : Lifted{remake(term, x)};
    case Op::Bitcast:
      if (!node.type.isFloat())
        return isRounded(node.a) ? anyInteger(term) : Lifted{bitsOf(term, a)};
      return isFloatCell(store_, node) ? cell(term, remake(term, x))
                                       : fromBits(remake(term, x), a.value);
    case Op::FAdd:
      return {remake(term, x), masks.either(a.plus, b.plus), masks.either(a.minus, b.minus)};
    case Op::FSub:
      return {remake(term, x), masks.either(a.plus, b.minus), masks.either(a.minus, b.plus)};
    case Op::FMul: return product(a, b, remake(term, x));
    case Op::FDiv: return quotient(a, b, remake(term, x));
    case Op::Fma:
    case Op::FMulAdd: {
      const Lifted first = product(a, b, remake(term, x));
      return {first.value, masks.either(first.plus, c.plus), masks.either(first.minus, c.minus)};
    }
    case Op::FSqrt: {
      const Mask nan = masks.either(a.minus, masks.both(!a.plus, masks.isNegative(a.value)));
      return {remake(term, x), masks.either(nan, a.plus), nan};
    }
    case Op::FNeg: return {remake(term, x), a.minus, a.plus};
    case Op::FAbs: return {remake(term, x), isSpecial(a), isNan(a)};
    case Op::FRound: return {remake(term, x), a.plus, a.minus};
    case Op::FMin:
    case Op::FMax:
      return a.isNumber() && b.isNumber() ? Lifted{remake(term, x)} : extremum(node.op, a, b);
    case Op::FIsNan: return {masks.termOf(isNan(a))};
    case Op::FEq:
    case Op::FLt:
    case Op::FLe: return {compare(term, a, b)};
    case Op::Eq:
      return {store_.type(node.a).isFloat()
                  ? compare(term, a, b)
                  : store_.eq(comparedBits(node.a), comparedBits(node.b))};
    default: break;
  }
  if (passesOperand(node)) {
    const bool keepsOrder = a.ordered != kNone && store_.type(a.ordered) == node.type;
    const Lifted same{remake(term, x), a.plus, a.minus, {}, keepsOrder ? a.ordered : kNone};
    return node.op == Op::Reordered ? unlessUndefined(node, same) : same;
  }
  if (node.op == Op::Call) return call(term, x);
  return isConversionToInteger(node.op) ? toInteger(term, a) : Lifted{remake(term, x)};
}

/// Unlike `fmin` and `fmax`, `min` and `max` promise nothing of NaN.
Lifted Lifting::unlessUndefined(const Node& twoViews, const Lifted& result) {
  const Node& real = store_.node(twoViews.a);
  if (!term::isExtremum(real.op) || term::Reordering{twoViews.aux} != term::Reordering::None)
    return result;
  const Mask nan = masks.either(isNan(known(real.a)), isNan(known(real.b)));
  if (nan.isNever()) return result;
  const Term subject = problem_.solver.normalize(twoViews.a, term::View::Real);
  const Lifted any = arbitrary(subject, unknown(subject, About::Value, real.type));
  return {.value = masks.choose(nan, any.value, result.value),
          .plus = masks.choose(nan, any.plus, result.plus),
          .minus = masks.choose(nan, any.minus, result.minus),
          .hasUnknowns = true};
}

Term Lifting::unknown(Term subject, About about, Type type,
                      std::optional<term::Symbol::Range> range) {
  const auto [entry, isNew] =
      unknowns_.try_emplace({about, type.code(), range ? range->low : 1, range ? range->high : 0});
  if (isNew)
    entry->second = unknowns(store_, fmt::format("unknown {} of a float", static_cast<int>(about)),
                             type, range);
  return store_.input(entry->second, subject);
}

Mask Lifting::unknownMask(Term subject, About about) {
  return masks.atom(
      store_.eq(unknown(subject, about, term::kI8, {{0, 1}}), store_.constant(term::kI8, 0)));
}

Lifted Lifting::arbitrary(Term subject, Term value) {
  return {value, unknownMask(subject, About::Plus), unknownMask(subject, About::Minus)};
}

void Lifting::listStretches() {
  for (auto& [symbol, cells] : computed_.cells) {
    const auto indexOf = [&](Term cell) {
      return store_.node(cell).op == Op::Input ? store_.constant(term::kI64, store_.immediate(cell))
                                               : (*this)(store_.node(cell).a).value;
    };
    std::ranges::sort(cells, {}, [&](Term cell) {
      return std::pair(store_.node(cell).op, store_.immediate(cell));
    });
    std::vector<Stretch>& stretches = stretches_[symbol];
    for (const Term cell : cells) {
      const Stretch own{indexOf(cell), indexOf(cell), masks.termOf(computed_.where.get(cell))};
      const bool continues = !stretches.empty() && stretches.back().where == own.where &&
                             store_.isConstant(own.first) &&
                             store_.binary(Op::Sub, own.first, stretches.back().last) ==
                                 store_.constant(term::kI64, 1);
      if (!continues) stretches.push_back(own);
      stretches.back().last = own.last;
    }
  }
}

/// At least where the reference computes with the cell under this very name.
Mask Lifting::isComputed(Term term, Term value) {
  constexpr std::size_t kMostStretches = 256;
  const Mask own = computed_.where.get(term);
  const Node& node = store_.node(value);
  const auto found = solver::isCell(node) ? stretches_.find(node.c) : stretches_.end();
  if (own.isAlways() || found == stretches_.end() || found->second.size() > kMostStretches)
    return own;
  const Term index =
      node.op == Op::Input ? store_.constant(term::kI64, store_.immediate(value)) : node.a;
  Term any = kFalse;
  for (const auto& [first, last, where] : found->second) {
    const Term isWithin = first == last ? store_.eq(index, first)
                                        : store_.both(store_.compare(Op::Ule, first, index),
                                                      store_.compare(Op::Ule, index, last));
    any = store_.either(any, store_.both(where, isWithin));
  }
  return masks.either(own, masks.atom(any));
}

Lifted Lifting::cell(Term term, Term value) {
  const Node& node = store_.node(value);
  const term::Symbol& symbol = store_.symbol(symbolOf(store_, store_.node(term)));
  if (symbol.role == Role::Choice && !symbol.range) {
    Lifted any = arbitrary(term, value);
    any.hasUnknowns = true;
    return any;
  }
  const bool isTested = footprint_.isTested(term);
  if (!isTested && (cells_ != Cells::AsRuled || !footprint_.isOpen(term))) return {value};
  const Mask isFree = isTested ? Mask::always() : !isComputed(term, value);
  if (isFree.isNever()) return {value};
  Lifted open;
  if (store_.node(term).op == Op::Bitcast) {
    open = fromBits(value, store_.bitcast(value, Type::integer(node.type.bits())));
  } else {
    const auto [entry, isNew] = kinds_.try_emplace(node.c);
    if (isNew)
      entry->second =
          unknowns(store_, fmt::format("kind of symbol {}", node.c), term::kI8, {{0, 3}});
    const Term kind = node.op == Op::Input ? store_.input(entry->second, store_.immediate(value))
                                           : store_.inputAt(entry->second, node.a);
    const auto bit = [&](std::uint8_t at) {
      return masks.atom(store_.make(Op::Extract, term::kBool, kind, kNone, kNone, at));
    };
    open = {value, bit(0), bit(1)};
  }
  return {value, masks.both(isFree, open.plus), masks.both(isFree, open.minus)};
}

Lifted Lifting::choice(const Node& node, Term condition, const Lifted& yes, const Lifted& no) {
  if (yes.isNumber() && no.isNumber()) {
    const bool isSame = condition == node.a && yes.value == node.b && no.value == node.c;
    return {isSame ? store_.verbatim(Op::Ite, node.type, node.a, node.b, node.c)
                   : store_.ite(condition, yes.value, no.value)};
  }
  const Mask test = masks.of(condition);
  if (test.isAlways() || test.isNever()) return test.isAlways() ? yes : no;
  Lifted result{kNone, masks.choose(test, yes.plus, no.plus),
                masks.choose(test, yes.minus, no.minus)};
  const auto isSet = [&](const Lifted& arm) {
    return arm.ordered != kNone || term::isExtremum(store_.node(arm.value).op);
  };
  const bool goesOnSearching = store_.has(condition, term::kHasNonFinite) ||
                               (!result.isNumber() && (isSet(yes) || isSet(no)));
  if (goesOnSearching && isNan(yes).isNever() && isNan(no).isNever())
    return fromOrdered(store_.ite(condition, orderedOf(yes), orderedOf(no)), result);

  // The value of an ordered term is 0 where it is infinite.
  const auto isSpared = [&](Mask taken, const Lifted& arm, const Lifted& other) {
    return masks.both(taken, !isSpecial(arm)).isNever() ||
           (other.ordered != kNone && arm.isNumber() && arm.value == number(store_, node.type, 0) &&
            masks.both(taken, !isSpecial(other)).isNever());
  };
  result.value = isSpared(test, yes, no)    ? no.value
                 : isSpared(!test, no, yes) ? yes.value
                                            : store_.ite(condition, yes.value, no.value);
  return result;
}

term::Assignment Lifting::lower(term::Assignment witness) const {
  for (const auto& [source, kinds] : kinds_) {
    const Type type = store_.symbol(source).scalar.type;
    const std::array<double, 4> values{0, HUGE_VAL, -HUGE_VAL, NAN};
    for (auto at = witness.cells.lower_bound({kinds, 0});
         at != witness.cells.end() && at->first.first == kinds; ++at) {
      if (at->second % 4 != 0)
        witness.cells[{source, at->first.second}] = term::fromDouble(type, values[at->second % 4]);
    }
  }
  return witness;
}

}  // namespace clprove::floats
