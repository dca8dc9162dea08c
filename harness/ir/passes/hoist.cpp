#include <algorithm>
#include <map>
#include <set>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"
#include "ir/passes/path_values.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

/// Finds blocks that are sure to run once a loop is entered, by following its first iteration for
/// as long as constants decide the way.
class FirstIteration {
 public:
  FirstIteration(Graph& graph, const Structure& structure, BlockId header) : values_(graph) {
    BlockId from = structure.immediateDominator(header);
    for (BlockId at = header; at != kNoBlock && structure.contains(header, at) && !contains(at);) {
      const Block& block = graph.blocks[at];
      // An assumption may be what rules an overflow out.
      const auto isAssumption = [](const Instruction& in) { return in.opcode == Opcode::Assume; };
      if (std::any_of(block.code.begin(), block.code.end(), isAssumption)) break;
      blocks_.insert(at);
      at = pass(block, std::exchange(from, at));
    }
  }

  [[nodiscard]] bool contains(BlockId block) const { return blocks_.contains(block); }

 private:
  BlockId pass(const Block& block, BlockId from) {
    for (const Phi& phi : block.phis) {
      for (const auto& [source, value] : phi.inputs) {
        if (source == from) values_.assign(phi.result, value);
      }
    }
    for (const Instruction& instruction : block.code) values_.step(instruction);
    return values_.follow(block.terminator());
  }

  PathValues values_;
  std::set<BlockId> blocks_;
};

class Hoister {
 public:
  explicit Hoister(Graph& graph) : graph_(graph), structure_(graph) {
    for (const BlockId block : structure_.order()) {
      if (structure_.isHeader(block)) firstIterations_.try_emplace(block, graph, structure_, block);
    }
    homes_.resize(graph.function.registers.size(), 0);
  }

  bool run() {
    bool changed = false;
    for (const BlockId id : structure_.order()) {
      Block& block = graph_.blocks[id];
      for (const Phi& phi : block.phis) homes_[phi.result] = id;
      for (Instruction& instruction : std::exchange(block.code, {})) {
        const bool isMovable = isPure(graph_, instruction) || instruction.opcode == Opcode::Within;
        const BlockId place = isMovable ? findPlace(instruction, id) : id;
        if (instruction.result != kNoReg) homes_[instruction.result] = place;
        if (place == id) {
          block.code.push_back(std::move(instruction));
        } else {
          graph_.blocks[place].insertBeforeTerminator(std::move(instruction));
          changed = true;
        }
      }
    }
    return changed;
  }

 private:
  /// The preheader of the outermost loop that the instruction can leave, or its own block.
  [[nodiscard]] BlockId findPlace(const Instruction& instruction, BlockId block) const {
    for (;;) {
      const BlockId loop = structure_.isHeader(block) ? block : structure_.enclosingLoop(block);
      if (loop == kNoBlock || !structure_.dominates(loop, block)) return block;
      // What can give a finding must not run where it did not before.
      const bool isChecked = instruction.noSignedWrap || instruction.opcode == Opcode::Within;
      if (isChecked && !firstIterations_.at(loop).contains(block)) return block;
      const BlockId preheader = structure_.immediateDominator(loop);
      const auto isReady = [&](Reg reg) { return structure_.dominates(homes_[reg], preheader); };
      if (graph_.blocks[preheader].terminator().opcode != Opcode::Jump ||
          !std::all_of(instruction.operands.begin(), instruction.operands.end(), isReady)) {
        return block;
      }
      block = preheader;
    }
  }

  Graph& graph_;
  Structure structure_;
  std::vector<BlockId> homes_;  ///< Where each register is written.
  std::map<BlockId, FirstIteration> firstIterations_;
};

}  // namespace

bool hoistInvariants(Graph& graph) { return Hoister(graph).run(); }

}  // namespace clprove::ir
