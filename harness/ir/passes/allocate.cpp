#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "ir/live_sets.hpp"
#include "ir/passes/passes.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

/// Instruction k reads at time 2k and writes at 2k + 1.
using Time = std::uint32_t;
constexpr Time kNever = ~Time{0};

/// The disjoint stretches in which a register holds a value: the last time by the first.
using Life = std::map<Time, Time>;

/// Joining neighbours keeps a life that passes through many blocks small.
void addStretch(Life& life, Time first, Time last) {
  const auto after = life.lower_bound(first);
  if (after != life.begin() && std::prev(after)->second + 1 == first) {
    std::prev(after)->second = last;
  } else {
    life.emplace_hint(after, first, last);
  }
}

bool overlap(const Life& small, const Life& large) {
  return std::any_of(small.begin(), small.end(), [&](const auto& stretch) {
    const auto after = large.upper_bound(stretch.second);
    return after != large.begin() && std::prev(after)->second >= stretch.first;
  });
}

/// These are carried out in several steps, so their result must not take an operand's register.
bool readsLate(const Instruction& instruction) {
  return instruction.opcode == Opcode::Atomic || instruction.opcode == Opcode::Collective ||
         instruction.opcode == Opcode::AsyncCopy;
}

class Allocator {
 public:
  explicit Allocator(Graph& graph)
      : graph_(graph),
        structure_(graph),
        isFree_(graph.function.registers.size()),
        lives_(isFree_.size()),
        merged_(isFree_.size()) {
    std::iota(merged_.begin(), merged_.end(), 0);
    for (const Block& block : graph.blocks) {
      for (const Instruction& instruction : block.code) {
        if (instruction.result != kNoReg) isFree_[instruction.result] = true;
      }
    }
  }

  void run() {
    measureLives();
    coalesceMoves();
    shareRegisters();
    for (Block& block : graph_.blocks) {
      for (Instruction& instruction : block.code) {
        for (Reg& operand : instruction.operands) operand = find(operand);
        if (instruction.result != kNoReg) instruction.result = find(instruction.result);
      }
      std::erase_if(block.code, [](const Instruction& instruction) {
        return instruction.opcode == Opcode::Move && instruction.operands[0] == instruction.result;
      });
    }
  }

 private:
  Reg find(Reg reg) {
    while (merged_[reg] != reg) reg = merged_[reg] = merged_[merged_[reg]];
    return reg;
  }

  void measureLives() {
    const std::vector<std::vector<Reg>> live = liveOnEntry(graph_, isFree_);
    std::vector<Time> lastUse(isFree_.size(), kNever);
    const auto use = [&](Reg reg, Time time) {
      if (isFree_[reg] && lastUse[reg] == kNever) lastUse[reg] = time;
    };
    const auto close = [&](Reg reg, Time first) {
      use(reg, first);
      addStretch(lives_[reg], first, std::exchange(lastUse[reg], kNever));
    };
    Time start = 0;
    for (const BlockId id : structure_.order()) {
      const std::vector<Instruction>& code = graph_.blocks[id].code;
      const auto end = static_cast<Time>(start + 2 * code.size());
      for (const BlockId next : successors(code.back())) {
        for (const Reg reg : live[next]) use(reg, end - 1);
      }
      Time time = end;
      for (auto instruction = code.rbegin(); instruction != code.rend(); ++instruction) {
        time -= 2;
        if (instruction->result != kNoReg) close(instruction->result, time + 1);
        for (const Reg reg : instruction->operands)
          use(reg, readsLate(*instruction) ? time + 1 : time);
      }
      for (const Reg reg : live[id]) close(reg, start);
      start = end;
    }
  }

  void coalesceMoves() {
    // The moves of inner loops are the ones worth removing.
    std::multimap<int, const Instruction*> moves;
    for (const BlockId id : structure_.order()) {
      int depth = structure_.isHeader(id) ? 1 : 0;
      for (BlockId loop = id; (loop = structure_.enclosingLoop(loop)) != kNoBlock;) ++depth;
      for (const Instruction& instruction : graph_.blocks[id].code) {
        if (instruction.opcode == Opcode::Move && isFree_[instruction.operands[0]]) {
          moves.emplace(-depth, &instruction);
        }
      }
    }
    for (const auto& [depth, move] : moves) {
      Reg small = find(move->result);
      Reg large = find(move->operands[0]);
      if (lives_[small].size() > lives_[large].size()) std::swap(small, large);
      if (small == large || overlap(lives_[small], lives_[large])) continue;
      lives_[large].merge(lives_[small]);
      merged_[small] = large;
    }
  }

  /// A linear scan that ignores the gaps in a life.
  void shareRegisters() {
    std::vector<std::pair<Time, Reg>> births;
    for (Reg reg = 0; reg < lives_.size(); ++reg) {
      if (!lives_[reg].empty()) births.emplace_back(lives_[reg].begin()->first, reg);
    }
    std::sort(births.begin(), births.end());
    using Death = std::pair<Time, Reg>;
    std::map<std::uint8_t, std::priority_queue<Death, std::vector<Death>, std::greater<>>> byType;
    for (const auto& [birth, reg] : births) {
      auto& deaths = byType[graph_.typeOf(reg).code()];
      if (!deaths.empty() && deaths.top().first < birth) {
        merged_[reg] = deaths.top().second;
        deaths.pop();
      }
      deaths.emplace(lives_[reg].rbegin()->second, merged_[reg]);
    }
  }

  Graph& graph_;
  Structure structure_;
  std::vector<bool> isFree_;  ///< Neither a constant nor a parameter.
  std::vector<Life> lives_;
  std::vector<Reg> merged_;
};

}  // namespace

void allocateRegisters(Graph& graph) { Allocator(graph).run(); }

}  // namespace clprove::ir
