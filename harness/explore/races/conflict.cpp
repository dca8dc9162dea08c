#include "explore/races/conflict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "explore/memory/address_form.hpp"
#include "explore/races/warp_order.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// Past this many questions it is cheaper to leave the order open than to show that it is fixed.
constexpr unsigned kMostOrderQuestions = 64;

/// How far `b` starts after `a`, if that is a constant.
std::optional<std::int64_t> distance(Context& context, const Access& a, const Access& b) {
  const AddressForm first = splitAddress(context.session, a.offset);
  const AddressForm second = splitAddress(context.session, b.offset);
  if (first.base != second.base) return std::nullopt;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(second.position) - first.position);
}

const char* verbOf(const Access& access) {
  if (access.use.isAtomic)
    return access.use.writes ? "updates it atomically" : "reads it atomically";
  return access.use.writes ? "writes" : "reads";
}

}  // namespace

bool isAligned(Context& context, const Access& access) {
  const unsigned zeros = access.offset.isConcrete()
                             ? std::countr_zero(access.offset.bits)
                             : context.session.intervals.of(access.offset.term).trailingZeros;
  return zeros >= static_cast<unsigned>(std::countr_zero(access.size));
}

Term bytesOverlap(Context& context, Term first, unsigned firstSize, Term second,
                  unsigned secondSize) {
  term::Store& terms = context.terms;
  const Term gap = terms.binary(Op::Sub, second, first);
  return terms.compare(Op::Ult, terms.binary(Op::Add, gap, context.number(secondSize - 1)),
                       context.number(firstSize + secondSize - 1));
}

FaultKey Conflicts::keyOf(const Access& a, const Access& b, plan::Kind kind) const {
  return {kind, launch_.index, std::min(a.pc, b.pc), std::max(a.pc, b.pc)};
}

bool Conflicts::areAtomicTogether(const Access& a, const Access& b) const {
  if (!a.use.isAtomic || !b.use.isAtomic) return false;
  const Grid& grid = launch_.grid;
  switch (std::min(launch_.code.at(a.pc).scope, launch_.code.at(b.pc).scope)) {
    case ir::Scope::WorkItem: return false;
    case ir::Scope::SubGroup: return grid.subGroupOf(a.item) == grid.subGroupOf(b.item);
    case ir::Scope::Group: return grid.groupOf(a.item) == grid.groupOf(b.item);
    case ir::Scope::Device: break;
  }
  return true;
}

bool Conflicts::canMatter(const Access& a, const Access& b) const {
  if (!a.use.writes && !b.use.writes) return false;
  if (!a.use.isAtomic || !b.use.isAtomic) return true;
  const ir::Scope scope = std::min(launch_.code.at(a.pc).scope, launch_.code.at(b.pc).scope);
  return scope < (a.isLocal ? ir::Scope::Group : ir::Scope::Device) ||
         (oneOrder_ && orderMatters(a.use, b.use));
}

bool Conflicts::isSettled(const Access& a, const Access& b, plan::Kind kind) {
  return context_.isSettled(keyOf(a, b, kind));
}

Term Conflicts::overlap(const Access& a, const Access& b) {
  term::Store& terms = context_.terms;
  if (const auto gap = distance(context_, a, b)) {
    const bool isApart = *gap >= a.size || *gap <= -std::int64_t{b.size};
    return isApart ? kFalse : kTrue;
  }
  const Term first = context_.term(a.offset, term::kI64);
  const Term second = context_.term(b.offset, term::kI64);
  if (a.size == b.size && isAligned(context_, a) && isAligned(context_, b)) {
    const unsigned shift = std::countr_zero(a.size);
    return terms.eq(cellIndex(context_.session, first, shift),
                    cellIndex(context_.session, second, shift));
  }
  return bytesOverlap(context_, first, a.size, second, b.size);
}

/// Given that two writes overlap: that they agree on the bytes that they share.
Term Conflicts::storeTheSame(const Access& a, const Access& b) {
  term::Store& terms = context_.terms;
  std::optional<std::int64_t> gap = distance(context_, a, b);
  if (!gap && a.size == b.size && isAligned(context_, a) && isAligned(context_, b)) gap = 0;
  if (!gap) return kFalse;
  if (*gap == 0 && a.size == b.size && a.value == b.value) return kTrue;
  const std::int64_t from = std::max<std::int64_t>(*gap, 0);
  const auto shared =
      term::Type::integer(8 * (std::min<std::int64_t>(a.size, *gap + b.size) - from));
  const auto bytesOf = [&](const Access& access, std::int64_t skip) {
    const Term whole = context_.term(access.value, term::Type::integer(8 * access.size));
    if (shared.bytes() == access.size) return whole;
    return terms.make(Op::Extract, shared, whole, term::kNone, term::kNone, 8 * skip);
  };
  return terms.eq(bytesOf(a, from), bytesOf(b, from - *gap));
}

void Conflicts::check(const Access& a, const Access& b, Term unordered) {
  term::Store& terms = context_.terms;
  const bool atomic = areAtomicTogether(a, b);
  if (atomic && !(oneOrder_ && orderMatters(a.use, b.use))) return;
  const Term touches = overlap(a, b);
  if (touches == kFalse) return;
  const Term condition = terms.both(terms.both(terms.both(a.guard, b.guard), unordered), touches);
  if (condition == kFalse) return;
  if (atomic) {
    if (++orderQuestions_ > kMostOrderQuestions || context_.mayHold(condition)) {
      launch_.restartUnordered(launch_.bindings[a.object]);
    }
    return;
  }
  const Term same = a.use == kWrite && b.use == kWrite ? storeTheSame(a, b) : kFalse;
  context_.fault(keyOf(a, b, plan::Kind::DataRace), terms.both(condition, terms.negate(same)),
                 [&] { return describe(a, b, false); });
  if (same != kFalse && !isSettled(a, b, plan::Kind::BenignRace)) {
    context_.fault(keyOf(a, b, plan::Kind::BenignRace), terms.both(condition, same),
                   [&] { return describe(a, b, true); });
  }
}

std::string Conflicts::reasonFor(const Access& a, const Access& b) const {
  const Grid& grid = launch_.grid;
  const std::string first = grid.groupName(grid.groupOf(a.item));
  const std::string second = grid.groupName(grid.groupOf(b.item));
  if (a.use.isAtomic && b.use.isAtomic) return "the scope of the atomics does not include both";
  if (launch_.warps != nullptr && first == second && a.copy == 0 && b.copy == 0 && !a.isImage &&
      !b.isImage) {
    return !launch_.warps->shareWarp(a, b) ? fmt::format(
                                                 "both are in {}, but not in lock step with each "
                                                 "other, and no barrier orders them",
                                                 first)
           : launch_.warps->areSimultaneous(a, b)
               ? "they run in lock step, and do this at the same time"
               : "they run in lock step, but took different ways at a branch, which run in any "
                 "order";
  }
  if (!launch_.code.facts.dependsOnGroups) return "nothing orders the two work-items";
  if (first != second) {
    return fmt::format("they are in {} and {}, and no barrier orders two groups", first, second);
  }
  if (a.copy != 0) return "an asynchronous copy is complete only after the wait for its event";
  if (a.epoch != b.epoch && b.copy == 0) {
    return fmt::format("both are in {}, and no barrier between them orders {} memory for both",
                       first,
                       a.isLocal   ? "local"
                       : a.isImage ? "image"
                                   : "global");
  }
  return fmt::format("both are in {}, with no barrier between them", first);
}

ReplayedFault Conflicts::describe(const Access& a, const Access& b, bool benign) const {
  const Binding& binding = launch_.bindings[b.object];
  ReplayedFault result;
  result.object = binding.object->variable.name;
  result.offset = static_cast<std::int64_t>(std::max(a.offset.bits, b.offset.bits) - binding.start);
  result.finding.message =
      fmt::format("{} on {} in {} memory", benign ? "benign race" : "data race",
                  binding.nameAt(result.offset), b.isLocal ? "local" : "global");
  const bool laterInSource =
      launch_.code.siteOf(a.pc).location > launch_.code.siteOf(b.pc).location;
  for (const Access* access : {laterInSource ? &a : &b, laterInSource ? &b : &a}) {
    const std::string who = access->copy != 0 ? "the copy" : launch_.nameOf(access->item);
    result.finding.labels.push_back(
        {launch_.code.siteOf(access->pc), fmt::format("{} {} here", who, verbOf(*access))});
    result.workItems.push_back(access->item);
  }
  result.finding.notes.push_back(reasonFor(a, b));
  if (benign) result.finding.notes.emplace_back("both store the same bits");
  if (a.object != b.object) {
    result.finding.notes.push_back(fmt::format("{} and {} are the same buffer", result.object,
                                               launch_.bindings[a.object].object->variable.name));
  }
  if (a.use.isAtomic != b.use.isAtomic) {
    result.finding.notes.emplace_back(
        "an atomic operation does not protect against a plain access");
  }
  return result;
}

}  // namespace clprove::explore
