#pragma once

#include <optional>

#include "explore/machine/interpreter.hpp"

namespace clprove::explore {

/// The operator of an update that commutes with others of the same; Add for a subtraction.
std::optional<term::Op> commutingOpOf(ir::AtomicOp kind);

/// The atomic instruction at which a work-item has stopped, with its operands.
struct AtomicCall {
  AtomicCall(const Launch& launch, const WorkItem& item);

  [[nodiscard]] std::optional<term::Op> commutingOp() const {
    return commutingOpOf(instruction.atomic);
  }
  /// The second operand of `commutingOp`.
  [[nodiscard]] term::Term amount(Context& context) const;
  /// What an addition adds under a guard, which is 0 where that fails.
  [[nodiscard]] term::Term addedUnder(Context& context, term::Term guard) const;
  /// The cell's value afterwards.
  [[nodiscard]] term::Term updated(Context& context, term::Term old) const;
  [[nodiscard]] bool mayFailSpuriously() const { return instruction.operands.size() > 4; }
  /// Its use, where its order with other atomics is dealt with elsewhere.
  [[nodiscard]] Use useInAnyOrder() const { return {true, use.writes, true, kAnyOrder}; }

  static constexpr std::uint8_t kAnyOrder = 40;

  const ir::Instruction& instruction;
  term::Type type;
  Pointer pointer;
  Value operand;
  Value expected;
  bool isUsed;
  Use use;
};

Places locateAtomic(Memory& memory, WorkItem& item, const AtomicCall& call);
/// Notes a commuting update at a symbolic address without reading the cell. False if it is not of
/// exactly one cell.
bool logUpdate(Launch& launch, const AtomicCall& call, const Place& place);
/// Carries out the call at these places as one indivisible step, and gives its result.
Value performAtomic(Launch& launch, Memory& memory, WorkItem& item, const AtomicCall& call,
                    const Places& places);

/// Says when the weak compare-and-swap at which the work-item stands fails spuriously.
void resolveSpuriousFailure(const Launch& launch, WorkItem& item, term::Term fails);

}  // namespace clprove::explore
