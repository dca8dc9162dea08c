#include "explore/influence.hpp"

#include <algorithm>
#include <map>

namespace clprove::explore {

using ir::Opcode;

namespace {

/// A backward data-flow analysis, swept over the code until nothing changes.
class Tracer {
 public:
  Tracer(const ir::Function& function, SinkTest isSink)
      : function_(function),
        isSink_(isSink),
        words_(function.registers.size() / 64 + 1),
        objects_(function.objects.size()),
        results_(function.code.size()) {
    for (const ir::Instruction& instruction : function.code) {
      if (instruction.opcode == Opcode::Branch) atTarget_[instruction.otherwise].resize(words_);
      if (instruction.opcode == Opcode::Branch || instruction.opcode == Opcode::Jump) {
        atTarget_[instruction.target].resize(words_);
      }
    }
  }

  Influence run() {
    do {
      changed_ = false;
      sweep();
    } while (changed_);
    Influence influence{results_, std::vector<bool>(function_.registers.size()), {}};
    for (ir::Reg reg = 0; reg < function_.registers.size(); ++reg)
      influence.atEntry[reg] = has(reg);
    for (std::uint32_t pc = 0; pc < function_.code.size(); ++pc) {
      const ir::Instruction& jump = function_.code[pc];
      if (jump.opcode != Opcode::Jump || jump.target > pc) continue;
      needed_ = atTarget_[jump.target];
      std::vector<ir::Reg>& registers = influence.atLoops[jump.target];
      for (ir::Reg reg = 0; reg < function_.registers.size(); ++reg) {
        if (has(reg)) registers.push_back(reg);
      }
    }
    return influence;
  }

 private:
  using Bits = std::vector<std::uint64_t>;

  [[nodiscard]] bool has(ir::Reg reg) const { return (needed_[reg / 64] >> reg % 64 & 1) != 0; }
  void add(ir::Reg reg) { needed_[reg / 64] |= std::uint64_t{1} << reg % 64; }
  void remove(ir::Reg reg) { needed_[reg / 64] &= ~(std::uint64_t{1} << reg % 64); }

  [[nodiscard]] bool objectNeeded(ir::Reg object) const {
    const auto& constant = function_.registers[object].constant;
    if (constant) return objects_[*constant] || anyObject_;
    return anyObject_ || std::find(objects_.begin(), objects_.end(), true) != objects_.end();
  }

  void needObject(ir::Reg object) {
    const auto& constant = function_.registers[object].constant;
    changed_ |= constant ? !objects_[*constant] : !anyObject_;
    if (constant) {
      objects_[*constant] = true;
    } else {
      anyObject_ = true;
    }
  }

  void sweep() {
    needed_.assign(words_, 0);
    for (auto pc = static_cast<std::uint32_t>(function_.code.size()); pc-- > 0;) {
      const ir::Instruction& instruction = function_.code[pc];
      if (instruction.opcode == Opcode::Jump || instruction.opcode == Opcode::Branch) {
        needed_ = atTarget_[instruction.target];
      }
      if (instruction.opcode == Opcode::Branch) {
        const Bits& other = atTarget_[instruction.otherwise];
        for (std::size_t word = 0; word < words_; ++word) needed_[word] |= other[word];
      }
      transfer(pc, instruction);
      if (const auto target = atTarget_.find(pc);
          target != atTarget_.end() && target->second != needed_) {
        target->second = needed_;
        changed_ = true;
      }
    }
  }

  void transfer(std::uint32_t pc, const ir::Instruction& instruction) {
    const auto& operands = instruction.operands;
    const bool resultNeeded = instruction.result != ir::kNoReg && has(instruction.result);
    if (instruction.result != ir::kNoReg) remove(instruction.result);
    results_[pc] = resultNeeded;

    bool flows = resultNeeded;
    switch (instruction.opcode) {
      case Opcode::Load:
      case Opcode::Atomic:
        if (resultNeeded) needObject(operands[0]);
        flows = instruction.opcode == Opcode::Atomic && objectNeeded(operands[0]);
        break;
      case Opcode::Store:
      case Opcode::Fill: flows = objectNeeded(operands[0]); break;
      case Opcode::Copy:
      case Opcode::AsyncCopy:
        if (objectNeeded(operands[0])) needObject(operands[2]);
        break;
      default: break;
    }
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (flows || isSink_(instruction, index)) add(operands[index]);
    }
  }

  const ir::Function& function_;
  SinkTest isSink_;
  std::size_t words_;
  Bits needed_;
  std::map<std::uint32_t, Bits> atTarget_;
  std::vector<bool> objects_;
  bool anyObject_ = false;
  std::vector<bool> results_;
  bool changed_ = false;
};

}  // namespace

Influence traceInfluence(const ir::Function& function, SinkTest isSink) {
  return Tracer(function, isSink).run();
}

}  // namespace clprove::explore
