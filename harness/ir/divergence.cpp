#include "ir/divergence.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace clprove::ir {

namespace {

using Places = std::vector<std::uint32_t>;

Places placesAfter(const Function& function, std::uint32_t pc) {
  const Instruction& instruction = function.code[pc];
  switch (instruction.opcode) {
    case Opcode::Return: return {};
    case Opcode::Jump: return {instruction.target};
    case Opcode::Branch: return {instruction.target, instruction.otherwise};
    default: return {pc + 1};
  }
}

/// By instruction: what follows it, with the exits of a loop in place of its backward edge.
std::vector<Places> forwardEdges(const Function& function) {
  const auto last = static_cast<std::uint32_t>(function.code.size() - 1);
  std::vector<Places> edges(function.code.size());
  for (std::uint32_t pc = 0; pc < last; ++pc) {
    edges[pc] = placesAfter(function, pc);
    if (edges[pc][0] > pc) continue;
    Places exits;
    for (std::uint32_t inside = edges[pc][0]; inside < pc; ++inside) {
      for (const std::uint32_t next : edges[inside]) {
        if (next > pc && std::ranges::count(exits, next) == 0) exits.push_back(next);
      }
    }
    edges[pc] = exits.empty() ? Places{last} : exits;
  }
  return edges;
}

/// Whether the result may differ within a sub-group although the operands do not.
bool variesByItself(const Function& function, const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Id:
      return instruction.query == Query::GlobalId || instruction.query == Query::LocalId ||
             instruction.query == Query::SubGroupLocalId;
    case Opcode::Load: {
      const auto object = function.registers[instruction.operands[0]].constant;
      if (!object) return true;
      const Object& from = function.objects[*object];
      return from.space != Space::Constant &&
             !(from.parameter && function.parameters[*from.parameter].isConst);
    }
    case Opcode::Move:
    case Opcode::Compute:
    case Opcode::Index:
    case Opcode::Subscripted:
    case Opcode::DeviceConstant:
    case Opcode::Hinting: return false;
    default: return true;
  }
}

/// Divergence analysis: a value varies if it rests on the work-item's id, or is set on the ways
/// from a branch that varies and read where those ways meet.
class Divergence {
 public:
  Divergence(const Function& function, Reconvergence rule)
      : function_(function),
        rule_(rule),
        edges_(forwardEdges(function)),
        rejoins_(postDominators(function)),
        isTarget_(function.code.size()),
        isDivergent_(function.code.size()),
        isInRegion_(function.code.size()),
        isJoin_(function.code.size()),
        isEarlyJoin_(function.code.size()) {
    for (const Instruction& instruction : function.code)
      isTarget_[instruction.target] = isTarget_[instruction.otherwise] = true;
  }

  std::vector<bool> run() {
    do {
      changed_ = false;
      sweep();
    } while (changed_);
    if (rule_ == Reconvergence::AtPostDominator) return isEarlyJoin_;
    Places joins;
    for (std::uint32_t pc = 0; pc < isJoin_.size(); ++pc) {
      if (isJoin_[pc]) joins.push_back(pc);
    }
    return reachable(joins, [&](std::uint32_t pc) { return isInRegion_[pc]; });
  }

 private:
  using Registers = std::vector<bool>;

  template <typename Test>
  [[nodiscard]] std::vector<bool> reachable(Places open, Test isAllowed) const {
    std::vector<bool> reached(function_.code.size());
    while (!open.empty()) {
      const std::uint32_t pc = open.back();
      open.pop_back();
      if (reached[pc] || !isAllowed(pc)) continue;
      reached[pc] = true;
      for (const std::uint32_t next : placesAfter(function_, pc)) open.push_back(next);
    }
    return reached;
  }

  void flowTo(std::uint32_t pc, const Registers& varying) {
    Registers& known = atTarget_[pc];
    known.resize(varying.size());
    for (Reg reg = 0; reg < varying.size(); ++reg) {
      if (varying[reg] && !known[reg]) known[reg] = changed_ = true;
    }
  }

  void sweep() {
    Registers varying(function_.registers.size());
    for (std::uint32_t pc = 0; pc < function_.code.size(); ++pc) {
      if (const auto known = atTarget_.find(pc); known != atTarget_.end()) {
        for (Reg reg = 0; reg < varying.size(); ++reg)
          varying[reg] = varying[reg] || known->second[reg];
      }
      const Instruction& instruction = function_.code[pc];
      const bool readsVarying =
          std::ranges::any_of(instruction.operands, [&](Reg reg) { return varying[reg]; });
      if (instruction.result != kNoReg)
        varying[instruction.result] = readsVarying || variesByItself(function_, instruction);
      if (instruction.opcode != Opcode::Branch && instruction.opcode != Opcode::Jump) continue;
      for (const std::uint32_t next : placesAfter(function_, pc)) flowTo(next, varying);
      if (readsVarying && !isDivergent_[pc]) diverge(pc);
      varying.assign(varying.size(), false);
    }
  }

  void diverge(std::uint32_t branch) {
    isDivergent_[branch] = changed_ = true;
    const std::uint32_t rejoin = rejoins_[branch];
    const std::vector<bool> region =
        reachable(edges_[branch], [&](std::uint32_t pc) { return pc != rejoin; });
    Registers written(function_.registers.size());
    for (std::uint32_t pc = 0; pc < region.size(); ++pc) {
      if (!region[pc]) continue;
      isInRegion_[pc] = true;
      if (function_.code[pc].result != kNoReg) written[function_.code[pc].result] = true;
    }
    // For each instruction, the ways of the branch that lead to it, a bit for each.
    constexpr std::uint8_t kBoth = 3;
    std::vector<std::uint8_t> ways(region.size());
    ways[edges_[branch][0]] |= 1;
    ways[edges_[branch][1]] |= 2;
    Places meetings;
    for (std::uint32_t pc = branch + 1; pc <= rejoin; ++pc) {
      if (ways[pc] == kBoth) meetings.push_back(pc);
      for (const std::uint32_t next : edges_[pc]) ways[next] |= ways[pc];
    }
    for (const std::uint32_t pc : meetings) {
      isJoin_[pc] = true;
      if (isTarget_[pc]) flowTo(pc, written);
    }
    const std::vector<bool> early =
        reachable(meetings, [&](std::uint32_t pc) { return region[pc]; });
    for (std::uint32_t pc = 0; pc < early.size(); ++pc)
      isEarlyJoin_[pc] = isEarlyJoin_[pc] || early[pc];
  }

  const Function& function_;
  Reconvergence rule_;
  std::vector<Places> edges_;
  Places rejoins_;
  std::map<std::uint32_t, Registers> atTarget_;  ///< The registers that vary where a jump arrives.
  std::vector<bool> isTarget_;
  std::vector<bool> isDivergent_;
  std::vector<bool> isInRegion_;   ///< Between a divergent branch and its post-dominator.
  std::vector<bool> isJoin_;       ///< Both ways of such a branch lead here.
  std::vector<bool> isEarlyJoin_;  ///< They do before its post-dominator.
  bool changed_ = false;
};

}  // namespace

std::vector<std::uint32_t> postDominators(const Function& function) {
  const std::vector<Places> edges = forwardEdges(function);
  const auto last = static_cast<std::uint32_t>(function.code.size() - 1);
  Places dominators(function.code.size(), last);
  for (std::uint32_t pc = last; pc-- > 0;) {
    const Places& ways = edges[pc];
    std::uint32_t common = ways[0];
    for (std::uint32_t other : ways) {
      while (other != common) {
        if (other < common) std::swap(other, common);
        common = dominators[common];
      }
    }
    dominators[pc] = common;
  }
  return dominators;
}

std::vector<bool> mayComeApart(const Function& function, Reconvergence rule) {
  return Divergence(function, rule).run();
}

}  // namespace clprove::ir
