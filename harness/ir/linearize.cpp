#include <algorithm>
#include <map>

#include "ir/graph.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

bool isSwap(const Instruction& instruction) {
  return instruction.opcode == Opcode::Atomic && instruction.atomic == AtomicOp::CompareExchange;
}

/// It neither branches nor meets other work-items.
bool isPlain(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Move:
    case Opcode::Compute:
    case Opcode::Index:
    case Opcode::Within:
    case Opcode::Id:
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Copy:
    case Opcode::Atomic:
    case Opcode::Jump:
    case Opcode::Return: return true;
    default: return false;
  }
}

/// Orders blocks so that every loop is contiguous and ends with its only back edge.
class BlockOrder {
 public:
  explicit BlockOrder(Graph& graph) : graph_(graph), structure_(graph) {
    std::vector<BlockId> outermost;
    members_.resize(graph.blocks.size());
    for (const BlockId block : structure_.order()) {
      const BlockId loop = loopOf(block);
      (loop == kNoBlock ? outermost : members_[loop]).push_back(block);
    }
    for (const BlockId block : outermost) place(block);
    placeReturn();
  }

  [[nodiscard]] const std::vector<BlockId>& blocks() const { return order_; }

 private:
  /// The loop in which a block is laid out. What the winner of a swap stores on its way out stays
  /// in the loop, so that it runs for each trip alone, and its address rests on just one atomic.
  [[nodiscard]] BlockId loopOf(BlockId block) const {
    const BlockId own = structure_.enclosingLoop(block);
    const std::vector<BlockId>& sources = structure_.predecessors(block);
    if (sources.size() != 1 || structure_.isHeader(block)) return own;
    const BlockId from = sources[0];
    const BlockId left = structure_.isHeader(from) ? from : structure_.enclosingLoop(from);
    const bool stays =
        left != own && left != kNoBlock && structure_.enclosingLoop(left) == own &&
        std::ranges::any_of(graph_.blocks[from].code, isSwap) &&
        std::ranges::all_of(graph_.blocks[block].code, isPlain) &&
        std::ranges::any_of(graph_.blocks[block].code,
                            [](const Instruction& one) {
                              return one.opcode == Opcode::Store || one.opcode == Opcode::Copy;
                            }) &&
        hasOtherExit(left, from);
    return stays ? left : own;
  }

  [[nodiscard]] bool hasOtherExit(BlockId loop, BlockId except) const {
    const auto isOutside = [&](BlockId block) { return !structure_.contains(loop, block); };
    return std::ranges::any_of(structure_.order(), [&](BlockId block) {
      return block != except && !isOutside(block) &&
             std::ranges::any_of(successors(graph_.blocks[block].terminator()), isOutside);
    });
  }

  void place(BlockId block) {
    order_.push_back(block);
    if (!structure_.isHeader(block)) return;
    for (const BlockId member : members_[block]) place(member);
    closeLoop(block);
  }

  void closeLoop(BlockId header) {
    std::vector<BlockId> sources = structure_.predecessors(header);
    std::erase_if(sources, [&](BlockId from) { return !structure_.isBackEdge(from, header); });
    BlockId latch = order_.back();
    const Instruction& last = graph_.blocks[latch].terminator();
    if (sources != std::vector{latch} || last.opcode != Opcode::Jump) {
      latch = graph_.splitEdge(sources.back(), header);
      order_.push_back(latch);
      for (const BlockId from : sources) retarget(graph_.blocks[from].terminator(), header, latch);
    }
  }

  void placeReturn() {
    const BlockId exit = graph_.newBlock();
    Instruction end{.opcode = Opcode::Return};
    for (const BlockId block : order_) {
      Instruction& last = graph_.blocks[block].terminator();
      if (last.opcode == Opcode::Return) end = std::exchange(last, jumpTo(exit, last.site));
    }
    graph_.blocks[exit].code.push_back(end);
    order_.push_back(exit);
  }

  Graph& graph_;
  Structure structure_;
  std::vector<std::vector<BlockId>> members_;
  std::vector<BlockId> order_;
};

/// Moves the counters from the operands into Function::loops.
void extractCounters(Function& function) {
  const std::vector<Loop> source = std::exchange(function.loops, {});
  std::map<std::pair<std::uint32_t, Reg>, std::uint32_t> known;
  for (Instruction& instruction : function.code) {
    const std::size_t first = instruction.operands.size() - instruction.iterations.size();
    for (std::size_t depth = 0; depth < instruction.iterations.size(); ++depth) {
      std::uint32_t& loop = instruction.iterations[depth];
      const Reg counter = instruction.operands[first + depth];
      const auto [entry, isNew] = known.try_emplace({loop, counter}, function.loops.size());
      if (isNew) function.loops.push_back({source[loop].header, counter});
      loop = entry->second;
    }
    instruction.operands.resize(first);
  }
}

/// Keeps the entries of a table that are asked for, in the order of asking.
template <typename Entry>
class Compactor {
 public:
  explicit Compactor(std::vector<Entry>& table)
      : table_(table), old_(std::exchange(table, {})), renamed_(old_.size(), kDropped) {}

  void keep(std::uint32_t& index) {
    if (renamed_[index] == kDropped) {
      renamed_[index] = static_cast<std::uint32_t>(table_.size());
      table_.push_back(std::move(old_[index]));
    }
    index = renamed_[index];
  }

 private:
  static constexpr std::uint32_t kDropped = ~std::uint32_t{0};
  std::vector<Entry>& table_;
  std::vector<Entry> old_;
  std::vector<std::uint32_t> renamed_;
};

void compactTables(Function& function) {
  Compactor registers(function.registers);
  Compactor sites(function.sites);
  for (Parameter& parameter : function.parameters) {
    for (Reg& reg : parameter.registers) registers.keep(reg);
  }
  for (Instruction& instruction : function.code) {
    for (Reg& reg : instruction.operands) registers.keep(reg);
    if (instruction.result != kNoReg) registers.keep(instruction.result);
    sites.keep(instruction.site);
  }
}

}  // namespace

Function linearize(Graph graph) {
  graph.removeUnreachableBlocks();
  const std::vector<BlockId> order = BlockOrder(graph).blocks();
  Function& function = graph.function;
  for (Loop& loop : function.loops) loop.header = 0;

  std::vector<std::uint32_t> starts(graph.blocks.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    Block& block = graph.blocks[order[rank]];
    starts[order[rank]] = static_cast<std::uint32_t>(function.code.size());
    for (const std::uint32_t loop : block.startedLoops) {
      function.loops[loop].header = starts[order[rank]];
    }
    const Instruction& last = block.terminator();
    if (last.opcode == Opcode::Jump && last.target == order[rank + 1]) block.code.pop_back();
    std::move(block.code.begin(), block.code.end(), std::back_inserter(function.code));
  }
  for (Instruction& instruction : function.code) {
    if (instruction.opcode == Opcode::Branch) instruction.otherwise = starts[instruction.otherwise];
    if (!successors(instruction).empty()) instruction.target = starts[instruction.target];
  }
  compactTables(function);
  extractCounters(function);
  return std::move(function);
}

}  // namespace clprove::ir
