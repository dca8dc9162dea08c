#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "explore/facts.hpp"
#include "explore/value.hpp"
#include "ir/divergence.hpp"
#include "ir/function.hpp"
#include "ir/liveness.hpp"

namespace clprove::explore {

bool isDivision(term::Op op);

/// An instruction in the compact form that the interpreter runs when its operands are concrete.
struct Step {
  enum class Kind : std::uint8_t {
    Other,  ///< No short cut.
    Move,
    Add,
    Sub,
    Mul,
    AddChecked,
    SubChecked,
    MulChecked,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    Eq,
    Ne,
    Ult,
    Ule,
    Slt,
    Sle,
    SExt,
    Extract,
    Evaluate,  ///< Any other operator on integers.
    Select,
    Index,
    Within,
    Id,
    Load,
    Store,
    Jump,
    Loop,
    Branch,
    Meet,
    // A comparison and the Branch on it that follows.
    BranchEq,
    BranchNe,
    BranchUlt,
    BranchUle,
    BranchSlt,
    BranchSle,
    // A step and the one that follows it.
    IndexLoad,
    IndexStore,
    AddCheckedLoop,
  };
  Kind kind = Kind::Other;
  term::Type type;
  std::uint8_t bits = 0;  ///< The width of the operands; of the index, for Index.
  std::uint8_t aux = 0;
  term::Op op = term::Op::Const;
  std::uint8_t plainOperands = 0;  ///< Of a Compute that no value of theirs makes a fault; else 0.
  ir::Reg result = 0;
  ir::Reg a = 0;
  ir::Reg b = 0;
  ir::Reg c = 0;  ///< A third operand, or the target of a jump.
  std::uint32_t otherwise = 0;
  std::uint64_t mask = 0;  ///< Of the result; the scale for Index; alignment - 1 for memory.
};

struct TripCounter {
  ir::Reg reg = ir::kNoReg;
  const LoopSpan* loop = nullptr;
};

/// A function made ready to run. There is one step for each instruction.
struct Code {
  explicit Code(const ir::Function& source);

  [[nodiscard]] const ir::Instruction& at(std::uint32_t pc) const { return function.code[pc]; }
  [[nodiscard]] term::Type typeOf(ir::Reg reg) const { return function.registers[reg].type; }
  [[nodiscard]] const Site& siteOf(std::uint32_t pc) const { return function.sites[at(pc).site]; }
  /// The instructions that may come next.
  [[nodiscard]] std::vector<std::uint32_t> successorsOf(std::uint32_t pc) const;
  const std::vector<ir::Reg>& liveBefore(std::uint32_t pc) const;
  [[nodiscard]] bool mayComeApart(std::uint32_t pc, ir::Reconvergence rule) const;
  /// The counters of the loops that may wait, where they serve only to tell whether work-items meet
  /// in one iteration. Within its loop, one may be raised for all of a group to no effect.
  [[nodiscard]] const std::vector<TripCounter>& tripCounters() const;
  /// The steps, with no short cut for the marked instructions or past them.
  [[nodiscard]] std::vector<Step> stepsUpTo(const std::vector<bool>& pauses) const;

  const ir::Function& function;
  Facts facts;
  std::vector<Step> steps;
  std::vector<Value> constants;  ///< A register file with the constants set.

 private:
  mutable ir::Liveness liveness_;
  mutable std::vector<std::optional<std::vector<ir::Reg>>> live_;
  mutable std::optional<std::vector<TripCounter>> tripCounters_;
  mutable std::map<ir::Reconvergence, std::vector<bool>> apart_;
};

}  // namespace clprove::explore
