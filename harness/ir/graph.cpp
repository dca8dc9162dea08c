#include "ir/graph.hpp"

#include <algorithm>

namespace clprove::ir {

std::vector<BlockId> findBlockStarts(const Function& function) {
  std::vector<BlockId> starts(function.code.size() + 1, kNoBlock);
  starts[0] = 0;
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    if (!isTerminator(function.code[at])) continue;
    starts[at + 1] = 0;
    for (const std::uint32_t target : successors(function.code[at])) starts[target] = 0;
  }
  for (const Loop& loop : function.loops) starts[loop.header] = 0;
  starts.pop_back();
  BlockId next = 1;
  for (BlockId& start : starts) {
    if (start != kNoBlock) start = next++;
  }
  return starts;
}

void Block::insertBeforeTerminator(Instruction instruction) {
  code.insert(code.end() - 1, std::move(instruction));
}

Graph::Graph(Function linear) : function(std::move(linear)) {
  for (Reg reg = 0; reg < function.registers.size(); ++reg) {
    if (const auto bits = valueOf(reg)) constants_.try_emplace({typeOf(reg).code(), *bits}, reg);
  }
  // The first instruction may head a loop, so the entry is a block of its own.
  newBlock();
  const std::vector<BlockId> starts = findBlockStarts(function);
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    Instruction instruction = std::move(function.code[at]);
    if (starts[at] != kNoBlock) {
      std::vector<Instruction>& open = blocks.back().code;
      if (open.empty() || !isTerminator(open.back())) {
        open.push_back(jumpTo(starts[at], instruction.site));
      }
      newBlock();
    }
    for (const std::uint32_t loop : instruction.iterations) {
      instruction.operands.push_back(function.loops[loop].counter);
    }
    if (instruction.opcode == Opcode::Branch) instruction.otherwise = starts[instruction.otherwise];
    if (!successors(instruction).empty()) instruction.target = starts[instruction.target];
    blocks.back().code.push_back(std::move(instruction));
  }
  for (std::uint32_t loop = 0; loop < function.loops.size(); ++loop) {
    blocks[starts[function.loops[loop].header]].startedLoops.push_back(loop);
  }
  function.code.clear();
}

Reg Graph::newRegister(term::Type type) {
  function.registers.push_back({type, std::nullopt});
  return static_cast<Reg>(function.registers.size() - 1);
}

Reg Graph::constant(term::Type type, std::uint64_t bits) {
  bits &= type.mask();
  const auto [entry, isNew] = constants_.try_emplace({type.code(), bits}, kNoReg);
  if (isNew) {
    entry->second = newRegister(type);
    function.registers.back().constant = bits;
  }
  return entry->second;
}

Instruction Graph::move(Reg to, Reg from, std::uint32_t site) const {
  return {
      .opcode = Opcode::Move, .result = to, .operands = {from}, .type = typeOf(to), .site = site};
}

BlockId Graph::newBlock() {
  blocks.emplace_back();
  return static_cast<BlockId>(blocks.size() - 1);
}

BlockId Graph::splitEdge(BlockId from, BlockId to) {
  const BlockId middle = newBlock();
  blocks[middle].code.push_back(jumpTo(to, blocks[from].terminator().site));
  retarget(blocks[from].terminator(), to, middle);
  return middle;
}

std::vector<std::vector<BlockId>> Graph::predecessors() const {
  std::vector<std::vector<BlockId>> result(blocks.size());
  for (BlockId block = 0; block < blocks.size(); ++block) {
    for (const BlockId next : successors(blocks[block].terminator())) result[next].push_back(block);
  }
  return result;
}

void Graph::removeUnreachableBlocks() {
  std::vector<BlockId> renamed(blocks.size(), kNoBlock);
  renamed[0] = 0;
  for (std::vector<BlockId> pending{0}; !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    for (const BlockId next : successors(blocks[block].terminator())) {
      if (std::exchange(renamed[next], 0) == kNoBlock) pending.push_back(next);
    }
  }
  std::vector<Block> kept;
  for (BlockId block = 0; block < blocks.size(); ++block) {
    if (renamed[block] == kNoBlock) continue;
    renamed[block] = static_cast<BlockId>(kept.size());
    kept.push_back(std::move(blocks[block]));
  }
  blocks = std::move(kept);
  for (Block& block : blocks) {
    Instruction& last = block.terminator();
    if (last.opcode != Opcode::Return) last.target = renamed[last.target];
    if (last.opcode == Opcode::Branch) last.otherwise = renamed[last.otherwise];
    for (Phi& phi : block.phis) {
      for (auto& input : phi.inputs) input.first = renamed[input.first];
      std::erase_if(phi.inputs, [](const auto& input) { return input.first == kNoBlock; });
    }
  }
}

Instruction jumpTo(BlockId target, std::uint32_t site) {
  return {.opcode = Opcode::Jump, .site = site, .target = target};
}

bool isTerminator(const Instruction& instruction) {
  return instruction.opcode == Opcode::Jump || instruction.opcode == Opcode::Branch ||
         instruction.opcode == Opcode::Return;
}

std::vector<BlockId> successors(const Instruction& terminator) {
  if (terminator.opcode == Opcode::Return || !isTerminator(terminator)) return {};
  if (terminator.opcode == Opcode::Jump || terminator.target == terminator.otherwise) {
    return {terminator.target};
  }
  return {terminator.target, terminator.otherwise};
}

void retarget(Instruction& terminator, BlockId from, BlockId to) {
  if (terminator.opcode != Opcode::Return && terminator.target == from) terminator.target = to;
  if (terminator.opcode == Opcode::Branch && terminator.otherwise == from)
    terminator.otherwise = to;
}

}  // namespace clprove::ir
