#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"

namespace clprove::ir {

namespace {

/// A condition that is known to hold says nothing.
bool isVacuous(const Graph& graph, const Instruction& instruction) {
  if (instruction.opcode == Opcode::Within) {
    const Reg index = instruction.operands[0];
    if (!graph.valueOf(index)) return false;
    const std::int64_t value = term::signExtend(*graph.valueOf(index), graph.typeOf(index).bits());
    return 0 <= value && value < instruction.immediate;
  }
  const bool isCondition = instruction.opcode == Opcode::Assume ||
                           instruction.opcode == Opcode::Assert ||
                           instruction.opcode == Opcode::Require;
  return isCondition && graph.valueOf(instruction.operands[0]) == 1;
}

/// A branch round at most one block on each way, with nothing in them but values.
struct Choice {
  BlockId block;
  std::array<BlockId, 2> ends;  ///< From which each way enters the block where they join.
};

/// By the block where their ways join.
std::multimap<BlockId, Choice> findChoices(const Graph& graph) {
  const std::vector<std::vector<BlockId>> predecessors = graph.predecessors();
  const auto onlyComputes = [&](BlockId id) {
    const Block& block = graph.blocks[id];
    return predecessors[id].size() == 1 && block.phis.empty() && block.startedLoops.empty() &&
           block.terminator().opcode == Opcode::Jump &&
           std::all_of(block.code.begin(), block.code.end() - 1,
                       [&](const Instruction& one) { return isPure(graph, one); });
  };
  std::multimap<BlockId, Choice> choices;
  for (BlockId id = 0; id < graph.blocks.size(); ++id) {
    const Instruction& branch = graph.blocks[id].terminator();
    if (branch.opcode != Opcode::Branch || branch.aux != 0) continue;
    Choice choice{id, {id, id}};
    std::array joins{branch.target, branch.otherwise};
    for (std::size_t way = 0; way < joins.size(); ++way) {
      if (!onlyComputes(joins[way])) continue;
      choice.ends[way] = joins[way];
      joins[way] = graph.blocks[joins[way]].terminator().target;
    }
    if (joins[0] == joins[1]) choices.emplace(joins[0], choice);
  }
  return choices;
}

/// Finds the registers on which some effect rests. The condition of a Choice is one only if a value
/// that it chooses is, so a count that feeds only itself goes, as the delay of a back-off does.
class Uses {
 public:
  explicit Uses(const Graph& graph)
      : graph_(graph),
        choices_(findChoices(graph)),
        instructions_(graph.function.registers.size()),
        phis_(instructions_.size()),
        isUsed_(instructions_.size()) {
    std::set<const Instruction*> choosing;
    for (const auto& entry : choices_)
      choosing.insert(&graph.blocks[entry.second.block].terminator());
    for (BlockId id = 0; id < graph.blocks.size(); ++id) {
      for (const Phi& phi : graph.blocks[id].phis) phis_[phi.result] = {&phi, id};
      for (const Instruction& instruction : graph.blocks[id].code) {
        if (isRemovable(graph, instruction)) {
          instructions_[instruction.result] = &instruction;
        } else if (!choosing.contains(&instruction)) {
          for (const Reg operand : instruction.operands) use(operand);
        }
      }
    }
    spread();
    // To branch on an uninitialised value is a fault.
    for (const auto& entry : choices_) {
      const Reg condition = conditionOf(entry.second);
      if (!isUsed_[condition] && !comesOfConstants(condition)) use(condition);
      spread();
    }
  }

  [[nodiscard]] bool has(Reg reg) const { return isUsed_[reg]; }

 private:
  [[nodiscard]] Reg conditionOf(const Choice& choice) const {
    return graph_.blocks[choice.block].terminator().operands[0];
  }

  [[nodiscard]] std::vector<Reg> sourcesOf(Reg reg) const {
    if (instructions_[reg] != nullptr) return instructions_[reg]->operands;
    std::vector<Reg> sources;
    if (const Phi* phi = phis_[reg].first) {
      for (const auto& input : phi->inputs) sources.push_back(input.second);
    }
    return sources;
  }

  [[nodiscard]] bool comesOfConstants(Reg root) const {
    std::set<Reg> seen;
    for (std::vector<Reg> open{root}; !open.empty();) {
      const Reg reg = open.back();
      open.pop_back();
      if (graph_.valueOf(reg) || !seen.insert(reg).second) continue;
      if (phis_[reg].first == nullptr &&
          (instructions_[reg] == nullptr || !isPure(graph_, *instructions_[reg])))
        return false;
      std::ranges::copy(sourcesOf(reg), std::back_inserter(open));
    }
    return true;
  }

  void use(Reg reg) {
    if (!isUsed_[reg]) pending_.push_back(reg);
    isUsed_[reg] = true;
  }

  void useChoicesOf(const Phi& phi, BlockId block) {
    const auto inputFrom = [&](BlockId end) {
      return std::ranges::find(phi.inputs, end, &std::pair<BlockId, Reg>::first)->second;
    };
    for (auto [at, end] = choices_.equal_range(block); at != end; ++at) {
      const Choice& choice = at->second;
      if (inputFrom(choice.ends[0]) != inputFrom(choice.ends[1])) use(conditionOf(choice));
    }
  }

  void spread() {
    while (!pending_.empty()) {
      const Reg reg = pending_.back();
      pending_.pop_back();
      for (const Reg source : sourcesOf(reg)) use(source);
      if (phis_[reg].first != nullptr) useChoicesOf(*phis_[reg].first, phis_[reg].second);
    }
  }

  const Graph& graph_;
  std::multimap<BlockId, Choice> choices_;
  std::vector<const Instruction*> instructions_;
  std::vector<std::pair<const Phi*, BlockId>> phis_;
  std::vector<bool> isUsed_;
  std::vector<Reg> pending_;
};

}  // namespace

void removeDeadCode(Graph& graph) {
  const Reg always = graph.constant(term::kBool, 1);
  const Uses uses(graph);
  for (Block& block : graph.blocks) {
    if (Instruction& last = block.terminator();
        last.opcode == Opcode::Branch && !uses.has(last.operands[0]))
      last.operands[0] = always;
    std::erase_if(block.phis, [&](const Phi& phi) { return !uses.has(phi.result); });
    // `a[y][x] += b` checks its subscript for the read and again for the write.
    std::set<std::tuple<Reg, std::int64_t, std::uint32_t>> checked;
    std::erase_if(block.code, [&](const Instruction& instruction) {
      if (instruction.opcode == Opcode::Within &&
          !checked.emplace(instruction.operands[0], instruction.immediate, instruction.site)
               .second) {
        return true;
      }
      return isRemovable(graph, instruction) ? !uses.has(instruction.result)
                                             : isVacuous(graph, instruction);
    });
    for (Instruction& instruction : block.code) {
      if (instruction.opcode == Opcode::Atomic && instruction.result != kNoReg &&
          !uses.has(instruction.result)) {
        instruction.result = kNoReg;
      }
    }
  }
}

}  // namespace clprove::ir
