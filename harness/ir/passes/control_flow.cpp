#include <algorithm>

#include "ir/passes/passes.hpp"
#include "ir/passes/path_values.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

/// The start of a source loop stays, so that two loops never come to share a header.
bool isSkippable(const Block& block) {
  return block.code.size() == 1 && block.terminator().opcode == Opcode::Jump &&
         block.startedLoops.empty();
}

void skipEmptyBlocks(Graph& graph) {
  std::vector<BlockId> destination(graph.blocks.size(), kNoBlock);
  for (BlockId first = 0; first < graph.blocks.size(); ++first) {
    std::vector<BlockId> chain;
    BlockId block = first;
    // A block on the chain names itself, which also ends a cycle of empty blocks.
    for (; destination[block] == kNoBlock; block = graph.blocks[block].terminator().target) {
      destination[block] = block;
      if (!isSkippable(graph.blocks[block])) break;
      chain.push_back(block);
    }
    for (const BlockId skipped : chain) destination[skipped] = destination[block];
  }
  for (Block& block : graph.blocks) {
    Instruction& last = block.terminator();
    if (last.opcode != Opcode::Return) last.target = destination[last.target];
    if (last.opcode == Opcode::Branch) last.otherwise = destination[last.otherwise];
  }
  graph.removeUnreachableBlocks();
}

void joinStraightRuns(Graph& graph) {
  const Structure structure(graph);
  for (const BlockId id : structure.order()) {
    Block& block = graph.blocks[id];
    while (!block.code.empty() && block.terminator().opcode == Opcode::Jump &&
           structure.predecessors(block.terminator().target).size() == 1) {
      Block next = std::exchange(graph.blocks[block.terminator().target], {});
      block.code.pop_back();
      std::move(next.code.begin(), next.code.end(), std::back_inserter(block.code));
    }
  }
  graph.removeUnreachableBlocks();
}

bool threadEdge(Graph& graph, const std::vector<bool>& isHeader, PathValues values, BlockId from,
                BlockId to) {
  constexpr std::size_t kMaxCopied = 64;
  std::vector<Instruction> passed;
  std::vector<Instruction> shortcut;
  std::size_t length = 0;
  // Going through a header would peel the loop, or give it a second entry.
  for (BlockId at = to; at != kNoBlock && !(at < isHeader.size() && isHeader[at]);) {
    const std::vector<Instruction>& code = graph.blocks[at].code;
    const auto isCopied = [&](const Instruction& instruction) {
      return values.step(instruction) || instruction.opcode == Opcode::Move ||
             instruction.opcode == Opcode::Undefine || instruction.opcode == Opcode::Reset;
    };
    length += code.size();
    if (length > kMaxCopied || !std::all_of(code.begin(), code.end() - 1, isCopied)) break;
    passed.insert(passed.end(), code.begin(), code.end() - 1);
    at = values.follow(code.back());
    if (at != kNoBlock && code.back().opcode == Opcode::Branch) {
      shortcut = passed;
      shortcut.push_back(jumpTo(at, code.back().site));
    }
  }
  if (shortcut.empty()) return false;
  const BlockId block = graph.splitEdge(from, to);
  graph.blocks[block].code = std::move(shortcut);
  return true;
}

}  // namespace

void tidyControlFlow(Graph& graph) {
  skipEmptyBlocks(graph);
  joinStraightRuns(graph);
}

bool threadJumps(Graph& graph) {
  const Structure structure(graph);
  std::vector<bool> isHeader(graph.blocks.size());
  for (const BlockId block : structure.order()) isHeader[block] = structure.isHeader(block);

  bool changed = false;
  for (const BlockId block : structure.order()) {
    PathValues values(graph);
    for (const Instruction& instruction : graph.blocks[block].code) values.step(instruction);
    if (values.isEmpty()) continue;
    for (const BlockId next : successors(graph.blocks[block].terminator())) {
      changed |= threadEdge(graph, isHeader, values, block, next);
    }
  }
  graph.removeUnreachableBlocks();
  return changed;
}

void addPreheaders(Graph& graph) {
  const Structure structure(graph);
  for (const BlockId header : structure.order()) {
    if (!structure.isHeader(header)) continue;
    BlockId preheader = kNoBlock;
    for (const BlockId from : structure.predecessors(header)) {
      if (structure.isBackEdge(from, header)) continue;
      if (preheader == kNoBlock) preheader = graph.splitEdge(from, header);
      retarget(graph.blocks[from].terminator(), header, preheader);
    }
  }
}

}  // namespace clprove::ir
