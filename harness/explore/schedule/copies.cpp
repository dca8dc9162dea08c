#include "explore/schedule/copies.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace clprove::explore {

using term::kI64;
using term::Op;
using term::Term;

namespace {

constexpr std::uint64_t kLongestSymbolicCopy = 1 << 16;

}  // namespace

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
