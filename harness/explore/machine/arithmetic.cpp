#include "explore/machine/arithmetic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explore/guards.hpp"
#include "term/function.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kNone;
using term::Op;
using term::Term;

namespace {

/// The condition, or false if it is plain that it cannot hold under the guard.
Term unlessExcluded(Context& context, Term guard, Term condition) {
  return context.isReplay() || context.decide(guard, condition).value_or(true) ? condition : kFalse;
}

Term divide(Launch& launch, WorkItem& item, Op op, Term a, Term b) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const term::Type type = terms.type(a);
  Term result = terms.binary(op, a, b);
  if (op == Op::SDiv || op == Op::SRem) {
    const Term overflows =
        unlessExcluded(context, item.guard,
                       terms.both(terms.eq(b, terms.constant(type, type.mask())),
                                  terms.eq(a, terms.constant(type, (type.mask() >> 1) + 1))));
    if (overflows != kFalse) {
      const auto unspecified = static_cast<std::uint8_t>(term::Function::Unspecified);
      result =
          terms.ite(overflows, terms.make(Op::Call, type, result, b, kNone, unspecified), result);
    }
  }
  const Term isZero = unlessExcluded(context, item.guard, terms.eq(b, terms.constant(type, 0)));
  if (isZero == kFalse) return result;
  const FaultKey key = launch.key(plan::Kind::DivisionByZero, item.pc);
  context.fault(key, terms.both(item.guard, isZero), [&] {
    return launch.faultAt(item.id, item.pc, "integer division by zero", "divides by zero here");
  });
  if (!context.waives(key) && !(context.isReplay() && context.mayHold(isZero))) return result;
  return terms.ite(isZero, launch.spoiled(item, type), result);
}

void checkOverflow(Launch& launch, const WorkItem& item, Op op, Term a, Term b) {
  Context& context = launch.context;
  const FaultKey key = launch.key(plan::Kind::SignedOverflow, item.pc);
  const Op test = op == Op::Add   ? Op::SAddOverflows
                  : op == Op::Sub ? Op::SSubOverflows
                                  : Op::SMulOverflows;
  const Term overflows = unlessExcluded(context, item.guard, context.terms.compare(test, a, b));
  if (overflows == kFalse || context.isSettled(key)) return;
  context.fault(key, context.terms.both(item.guard, overflows), [&] {
    const auto show = [&](Term operand) {
      return term::formatValue({context.terms.type(a), true},
                               context.nominal(context.value(operand)).bits);
    };
    const char sign = op == Op::Add ? '+' : op == Op::Sub ? '-' : '*';
    ReplayedFault result = launch.faultAt(item.id, item.pc, "signed overflow",
                                          fmt::format("computes {} {} {}", show(a), sign, show(b)));
    result.finding.notes.emplace_back(
        "the result can reach a comparison, a divisor or an address, where a compiler may take "
        "for granted that it did not wrap");
    result.finding.help = "compute in an unsigned or a wider type, or bound the inputs";
    return result;
  });
}

Value globalId(const Launch& launch, const WorkItem& item, unsigned d) {
  const std::uint64_t within = launch.grid.offset[d] + item.localId[d];
  const Value group = item.groupId[d];
  if (group.isConcrete()) return {group.bits * launch.grid.local[d] + within};
  Context& context = launch.context;
  const Term first =
      context.terms.binary(Op::Mul, group.term, context.number(launch.grid.local[d]));
  return context.value(context.terms.binary(Op::Add, first, context.number(within)));
}

}  // namespace

Value compute(Launch& launch, WorkItem& item) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const ir::Instruction& instruction = launch.code.at(item.pc);
  std::array<Term, 3> operands{};
  for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
    const ir::Reg reg = instruction.operands[at];
    const Value value = item.registers[reg];
    operands[at] =
        value.isConcrete() ? terms.constant(launch.code.typeOf(reg), value.bits) : value.term;
  }
  const auto [a, b, c] = operands;
  if (isDivision(instruction.op)) return context.value(divide(launch, item, instruction.op, a, b));
  if (instruction.noSignedWrap && launch.code.facts.overflowMatters[item.pc]) {
    checkOverflow(launch, item, instruction.op, a, b);
  }
  if (instruction.op == Op::Ite && !context.isReplay() && !terms.has(a, term::kHasUninitialized)) {
    if (const auto known = knownUnder(terms, item.guard, a)) return context.value(*known ? b : c);
  }
  return launch.made(terms.make(instruction.op, instruction.type, a, b, c, instruction.aux), item,
                     item.pc);
}

Value identify(const Launch& launch, const WorkItem& item, ir::Query query,
               std::uint64_t dimension) {
  using ir::Query;
  const Grid& grid = launch.grid;
  // The dimensions past the last behave like one of size 1.
  const bool exists = dimension < 3;
  const unsigned d = exists ? dimension : 0;
  const auto items = [&] { return item.groupSize[0] * item.groupSize[1] * item.groupSize[2]; };
  const std::uint32_t lanes = grid.subGroupSize;
  switch (query) {
    case Query::GlobalId: return exists ? globalId(launch, item, d) : Value{0};
    case Query::LocalId: return {exists ? item.localId[d] : 0};
    case Query::GroupId: return exists ? item.groupId[d] : Value{0};
    case Query::GlobalSize: return {exists ? grid.global[d] : 1};
    case Query::LocalSize: return {exists ? item.groupSize[d] : 1};
    case Query::EnqueuedLocalSize: return {exists ? grid.local[d] : 1};
    case Query::GroupCount: return {exists ? grid.groups[d] : 1};
    case Query::GlobalOffset: return {exists ? grid.offset[d] : 0};
    case Query::Dimensions: return {grid.dimensions};
    case Query::SubGroupId: return {item.index / lanes};
    case Query::SubGroupLocalId: return {item.index % lanes};
    case Query::SubGroupSize: return {std::min(lanes, items() - item.index / lanes * lanes)};
    case Query::MaxSubGroupSize: return {lanes};
    case Query::SubGroupCount: return {(items() + lanes - 1) / lanes};
  }
  return {};
}

}  // namespace clprove::explore
