#include "ir/strengthen.hpp"

#include <utility>

namespace clprove::ir {

namespace {

Order orderOfFailure(Order success) {
  return success == Order::Release          ? Order::Relaxed
         : success == Order::AcquireRelease ? Order::Acquire
                                            : success;
}

}  // namespace

Function strengthened(Function function, const std::map<SourceLocation, Strength>& changes) {
  std::vector<Instruction> code;
  std::vector<std::uint32_t> places;
  for (Instruction& one : function.code) {
    places.push_back(code.size());
    const auto found = changes.find(function.sites[one.site].location);
    const Strength* change = found == changes.end() ? nullptr : &found->second;
    if (change != nullptr && change->neverFails && one.opcode == Opcode::Arbitrary) {
      one.opcode = Opcode::Move;
      one.operands = {static_cast<Reg>(function.registers.size())};
      function.registers.push_back({.type = term::kBool, .constant = 0});
    }
    if (change == nullptr || (one.opcode != Opcode::Atomic && one.opcode != Opcode::Fence)) {
      code.push_back(std::move(one));
      continue;
    }
    const auto addFence = [&](Order order) {
      if (order == Order::Relaxed) return;
      code.push_back({.opcode = Opcode::Fence,
                      .site = one.site,
                      .order = order,
                      .scope = Scope::Device,
                      .spaces = kLocalMemory | kGlobalMemory});
    };
    if (one.order != change->order && one.atomic == AtomicOp::CompareExchange)
      one.failureOrder = std::max(one.failureOrder, orderOfFailure(change->order));
    one.order = change->order;
    one.scope = change->scope;
    if (change->neverFails && one.operands.size() > 4) one.operands.pop_back();
    addFence(change->fenceBefore);
    code.push_back(one);
    addFence(change->fenceAfter);
  }
  for (Instruction& one : code) {
    one.target = places[one.target];
    one.otherwise = places[one.otherwise];
  }
  for (Loop& loop : function.loops) {
    if (loop.header < places.size()) loop.header = places[loop.header];
  }
  function.code = std::move(code);
  return function;
}

}  // namespace clprove::ir
