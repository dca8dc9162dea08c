#include "explore/schedule/group_operations.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace clprove::explore {

using ir::Collective;
using term::kI64;
using term::Op;
using term::Term;

namespace {

constexpr std::uint64_t kLongestSymbolicCopy = 1 << 16;

}  // namespace

std::vector<Value> collective(Launch& launch, const Interpreter& interpreter, Members members) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  WorkItem& leader = *members[0];
  const ir::Instruction& instruction = launch.code.at(leader.pc);
  const term::Type type = instruction.type;
  const auto offered = [&](std::size_t lane) {
    return context.term(interpreter.operand(*members[lane], 0), type);
  };
  std::vector<Value> results;
  if (instruction.collective == Collective::Broadcast ||
      instruction.collective == Collective::Shuffle) {
    for (const WorkItem* item : members) {
      const Value lane = context.nominal(interpreter.operand(*item, 1));
      Term result = offered(std::min<std::uint64_t>(lane.bits, members.size() - 1));
      for (std::size_t other = 1; !lane.isConcrete() && other < members.size(); ++other) {
        result = terms.ite(terms.eq(lane.term, context.number(other)), offered(other), result);
      }
      results.push_back(context.value(result));
    }
    return results;
  }

  // A device may combine floats in any order, and rounding then depends on it.
  const auto combine = [&](Term total, Term next) {
    total = terms.binary(instruction.op, total, next);
    if (instruction.op != Op::FAdd || members.size() < 3 || context.isReplay()) return total;
    return terms.make(Op::Reordered, type, total, launch.arbitrary(leader, type), term::kNone,
                      static_cast<std::uint8_t>(term::Reordering::Collective));
  };
  if (instruction.collective == Collective::ExclusiveScan)
    results.push_back(interpreter.operand(leader, 1));
  Term total = term::kNone;
  for (std::size_t count = 1; count <= members.size(); ++count) {
    total = count == 1 ? offered(0) : combine(total, offered(count - 1));
    if (instruction.collective != Collective::Reduce) results.push_back(context.value(total));
  }
  results.resize(members.size(), results.empty() ? context.value(total) : Value{});
  return results;
}

Value Copies::start(Launch& launch, Interpreter& interpreter, WorkItem& leader) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const auto number = [&](unsigned operand) {
    return context.term(context.nominal(interpreter.operand(leader, operand)), kI64);
  };
  const std::uint64_t bytes = launch.code.at(leader.pc).immediate;
  const Term count = number(4);
  const std::uint64_t most = context.session.intervals.under(leader.guard, count).unsignedHigh;
  if (!terms.isConstant(number(7)) || (!terms.isConstant(count) && most > kLongestSymbolicCopy)) {
    throw GaveUp(GaveUp::Reason::Limit,
                 "this copy's length has no bound, or its event rests on data",
                 "bound the length with --arg", launch.code.siteOf(leader.pc).location);
  }
  Transfer transfer{++started_, static_cast<std::uint32_t>(terms.immediate(number(7)))};
  if (transfer.event == 0) transfer.event = transfer.copy;
  const auto element = [&](unsigned pointer, unsigned stride, std::uint64_t index) {
    Pointer result = interpreter.pointer(leader, pointer);
    const Term step = terms.binary(Op::Mul, number(stride), context.number(index * bytes));
    result.offset = context.value(terms.binary(Op::Add, context.term(result.offset, kI64), step));
    return result;
  };
  for (std::uint64_t index = 0; index < most; ++index) {
    if (index > kLongestSymbolicCopy && context.isDoomed()) break;
    if (index % 4096 == 0) context.session.budget.check();
    const Term guard =
        terms.both(leader.guard, terms.compare(Op::Ult, context.number(index), count));
    interpreter.memory.copy(leader, element(0, 5, index), element(2, 6, index), bytes,
                            launch.code.at(leader.pc).alignment, guard, transfer);
  }
  unfinished_.push_back({transfer.event, leader.pc, leader.guard});
  return {transfer.event};
}

void Copies::await(Context& context, const Sync& sync) {
  term::Store& terms = context.terms;
  for (Unfinished& copy : unfinished_) {
    const Term isMine = terms.eq(context.term(sync.awaited, kI64), context.number(copy.event));
    copy.condition = terms.both(copy.condition, terms.negate(terms.both(sync.guard, isMine)));
  }
  std::erase_if(unfinished_, [](const Unfinished& copy) { return copy.condition == term::kFalse; });
}

void Copies::end(Launch& launch, std::uint64_t firstItem) const {
  for (const Unfinished& copy : unfinished_) {
    launch.context.fault(launch.key(plan::Kind::DataRace, copy.pc), copy.condition, [&] {
      ReplayedFault result = launch.faultAt(firstItem, copy.pc,
                                            "an asynchronous copy races with the end of the kernel",
                                            "starts it here, with its group");
      result.finding.help = "wait for its event with wait_group_events";
      return result;
    });
  }
}

void Copies::describe(std::vector<std::uint64_t>& key) const {
  key.insert(key.end(), {started_, unfinished_.size()});
  for (const Unfinished& copy : unfinished_) key.insert(key.end(), {copy.event, copy.condition});
}

}  // namespace clprove::explore
