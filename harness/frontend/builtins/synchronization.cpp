#include "frontend/builtins/ordering.hpp"
#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Opcode;
using ir::Order;
using ir::Scope;

constexpr unsigned kMostEvents = 32;

Reg spacesOf(Code& code, Reg flags) {
  return code.applyConstant(Op::And, flags,
                            ir::kLocalMemory | ir::kGlobalMemory | ir::kImageMemory);
}

void fence(Code& code, Reg flags, Order order, Scope scope) {
  code.forValue(spacesOf(code, flags), {0, 1, 2, 3, 4, 5, 6, 7}, "set of flags",
                [&](unsigned spaces) {
                  code.append({.opcode = Opcode::Fence,
                               .order = order,
                               .scope = scope,
                               .spaces = static_cast<std::uint8_t>(spaces)});
                });
}

/// A memory scope wider than the work-items that meet adds a fence of that scope on each side.
Lanes barrier(Code& code, const Use& use, Scope meeting) {
  const Reg flags = use.scalar(0);
  const auto widerFence = [&](Order order) {
    if (use.arguments.size() < 2) return;
    forScope(code, use.scalar(1), [&](Scope scope) {
      if (scope > meeting) fence(code, flags, order, scope);
      if (scope < meeting) code.unsupported("a memory scope narrower than the barrier");
    });
  };
  widerFence(Order::Release);
  code.append({.opcode = Opcode::Barrier, .operands = {spacesOf(code, flags)}, .scope = meeting});
  widerFence(Order::Acquire);
  return {};
}

Lanes workItemFence(Code& code, const Use& use) {
  forOrder(code, use.scalar(1), [&](Order order) {
    forScope(code, use.scalar(2), [&](Scope scope) { fence(code, use.scalar(0), order, scope); });
  });
  return {};
}

/// A stride applies to the side in global memory.
Lanes asyncCopy(Code& code, const Use& use) {
  const Parameter& element = use.parameters[0];
  const Pointer to = use.pointer(0);
  const Pointer from = use.pointer(1);
  const Reg one = code.constant(term::kI64, 1);
  const Reg stride = use.arguments.size() == 5 ? use.scalar(3) : one;
  code.require(code.isNonZero(stride), "a stride of 0");
  return {code.define({.opcode = Opcode::AsyncCopy,
                       .operands = {to.object, to.offset, from.object, from.offset, use.scalar(2),
                                    element.isLocal ? one : stride, element.isLocal ? stride : one,
                                    use.scalar(use.arguments.size() - 1)},
                       .type = term::kI64,
                       .immediate = element.bytes(),
                       .alignment = element.bytes()})};
}

Lanes waitForEvents(Code& code, const Use& use) {
  const Reg count = use.scalar(0);
  for (unsigned i = 0; i < kMostEvents; ++i)
    code.when(code.test(Op::Slt, code.integerLike(count, i), count), [&] {
      const Pointer cell = code.advance(use.pointer(1), code.constant(term::kI64, i), 8);
      code.append({.opcode = Opcode::Wait, .operands = {code.load(cell, term::kI64, 8)}});
    });
  code.when(code.test(Op::Slt, code.integerLike(count, kMostEvents), count),
            [&] { code.unsupported("more than " + std::to_string(kMostEvents) + " events"); });
  return {};
}

}  // namespace

void addSynchronization(Table& table) {
  const auto addBarrier = [&](const char* name, Scope meeting) {
    for (const char* shape : {"i", "ii"})
      table.add(name, shape,
                [meeting](Code& code, const Use& use) { return barrier(code, use, meeting); });
  };
  addBarrier("barrier", Scope::Group);
  addBarrier("work_group_barrier", Scope::Group);
  addBarrier("sub_group_barrier", Scope::SubGroup);

  const auto addFence = [&](const char* name, Order order) {
    table.add(name, "i", [order](Code& code, const Use& use) {
      fence(code, use.scalar(0), order, Scope::Group);
      return Lanes{};
    });
  };
  addFence("mem_fence", Order::AcquireRelease);
  addFence("read_mem_fence", Order::Acquire);
  addFence("write_mem_fence", Order::Release);
  table.add("atomic_work_item_fence", "iii", workItemFence);

  table.add("async_work_group_copy", "ppie", asyncCopy);
  table.add("async_work_group_strided_copy", "ppiie", asyncCopy);
  table.add("wait_group_events", "ip", waitForEvents);
}

}  // namespace clprove::frontend::builtins
