// The part of Tracer that finds closed forms for what a loop carries.
#include <algorithm>

#include "summary/trace/tracer.hpp"

namespace clprove::summary {

/// What the value is more than the variable, if it is a sum of that and of what no iteration
/// changes.
Term Tracer::stepOf(const Loop& loop, const Carried& carried, Term value) {
  const Type type = terms_.type(carried.head);
  const auto isSteady = [&](Term term) {
    return (symbols_.dependenceOf(term).iterations >> loop.depth & 1) == 0;
  };
  const term::Node& node = terms_.node(value);
  if (value == carried.head) return terms_.constant(type, 0);
  if (node.type.isFloat() || node.type.bits() < type.bits() || isSteady(value)) return kNone;
  if (node.op == Op::ZExt || node.op == Op::SExt || (node.op == Op::Extract && node.aux == 0))
    return stepOf(loop, carried, node.a);
  if (node.op == Op::Ite && isSteady(node.a)) {
    const Term yes = stepOf(loop, carried, node.b);
    const Term no = yes == kNone ? kNone : stepOf(loop, carried, node.c);
    return no == kNone ? kNone : terms_.ite(node.a, yes, no);
  }
  if (node.op != Op::Add && node.op != Op::Sub) return kNone;
  const bool isSwapped = node.op == Op::Add && isSteady(node.a);
  const Term amount = isSwapped ? node.a : node.b;
  const Term step = isSteady(amount) ? stepOf(loop, carried, isSwapped ? node.b : node.a) : kNone;
  return step == kNone ? kNone : terms_.binary(node.op, step, terms_.resize(amount, type, true));
}

void Tracer::findInductionVariables(Loop& loop, std::size_t firstSymbol) {
  for (const Carried& one : loop.carried) {
    Origin& origin = symbols_.edit(one.head);
    origin.sources.push_back(one.next);
    if (one.next == one.head) origin.own.iterations = 0;
  }
  symbols_.settleFrom(firstSymbol);
  for (Carried& one : loop.carried) {
    if (!terms_.type(one.head).isFloat() && terms_.type(one.head) != term::kBool)
      one.step = stepOf(loop, one, one.next);
  }
}

/// What the last iteration alone leaves out, such as loading the next tile, is done in all that go
/// round.
void Tracer::assumeWayBack(const Loop& loop, State& back) {
  std::map<Term, Term> known;
  for (const PathId node : trace_.between(loop.body, back.path)) {
    known[trace_.paths[node].condition] = kTrue;
    known[terms_.negate(trace_.paths[node].condition)] = kFalse;
  }
  const auto choose = [&](Term& term) {
    while (term != kNone && terms_.node(term).op == Op::Ite && known.contains(terms_.node(term).a))
      term = known[terms_.node(term).a] == kTrue ? terms_.node(term).b : terms_.node(term).c;
  };
  for (const ir::Reg reg : code_.liveBefore(loop.span->first)) choose(back.registers[reg].term);
  for (auto& [place, cell] : back.cells) choose(cell.value.term);
  for (std::vector<LastBarrier>& interval : back.intervals) {
    std::erase_if(interval, [&](const LastBarrier& last) {
      return known.contains(last.when) && known[last.when] == kFalse;
    });
  }
}

/// Such as the index of a double buffer. Each follows from the others and the inputs alone, and two
/// iterations bring all of them back to what they were at first.
Tracer::Alternates Tracer::alternatesOf(const Loop& loop) {
  Alternates odd;
  const auto numberOf = [&](Term leaf) -> std::size_t {
    return std::ranges::find(loop.carried, leaf, &Carried::head) - loop.carried.begin();
  };
  const auto after = [&](std::size_t number, bool isOdd) {
    return term::rebuild(terms_, loop.carried[number].next, [&](Term part) {
      if (symbols_.originOf(part) == nullptr) return kNone;
      return isOdd ? odd.at(numberOf(part)) : loop.carried[numberOf(part)].entry;
    });
  };
  const auto restsOnOthers = [&](std::size_t number) {
    return std::ranges::any_of(
        term::reachable(terms_, {&loop.carried[number].next, 1}), [&](Term part) {
          return symbols_.originOf(part) != nullptr && !odd.contains(numberOf(part));
        });
  };
  const auto drop = [&](const auto& test) {
    return std::erase_if(odd, [&](const auto& entry) { return test(entry.first); }) != 0;
  };
  for (std::size_t number = 0; number < loop.carried.size(); ++number) {
    const Carried& one = loop.carried[number];
    if (one.step == kNone && one.next != one.head && !one.mayBeUndefined &&
        !terms_.type(one.head).isFloat())
      odd[number] = kNone;
  }
  while (drop(restsOnOthers)) continue;
  for (auto& [number, value] : odd) value = after(number, false);
  const auto strays = [&](std::size_t number) {
    return restsOnOthers(number) || after(number, true) != loop.carried[number].entry;
  };
  while (drop(strays)) continue;
  return odd;
}

}  // namespace clprove::summary
