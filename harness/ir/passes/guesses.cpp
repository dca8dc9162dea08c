#include <algorithm>
#include <map>
#include <set>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

constexpr const char* kGuessIsAtomic =
    "a plain read that gives a loop of atomicCAS its guess acts as a relaxed atomic";

/// For each register, those whose bits it may have.
std::multimap<Reg, Reg> findCopies(const Graph& graph) {
  std::multimap<Reg, Reg> sources;
  for (const Block& block : graph.blocks) {
    for (const Phi& phi : block.phis) {
      for (const auto& input : phi.inputs) sources.emplace(phi.result, input.second);
    }
    for (const Instruction& in : block.code) {
      const bool isCast = in.opcode == Opcode::Compute && in.op == term::Op::Bitcast;
      for (const Reg source : isCast ? in.operands : copiedOperands(in))
        sources.emplace(in.result, source);
    }
  }
  return sources;
}

/// By register: the compare-and-swap in a loop that may expect its value.
std::multimap<Reg, Instruction> findGuesses(const Graph& graph) {
  const std::multimap<Reg, Reg> sources = findCopies(graph);
  const Structure structure(graph);
  std::multimap<Reg, Instruction> guesses;
  for (BlockId id = 0; id < graph.blocks.size(); ++id) {
    for (const Instruction& swap : graph.blocks[id].code) {
      if (swap.opcode != Opcode::Atomic || swap.atomic != AtomicOp::CompareExchange ||
          (!structure.isHeader(id) && structure.enclosingLoop(id) == kNoBlock))
        continue;
      std::set<Reg> seen;
      for (std::vector<Reg> open{swap.operands[3]}; !open.empty();) {
        const Reg reg = open.back();
        open.pop_back();
        if (!seen.insert(reg).second) continue;
        guesses.emplace(reg, swap);
        const auto [first, last] = sources.equal_range(reg);
        for (auto copy = first; copy != last; ++copy) open.push_back(copy->second);
      }
    }
  }
  return guesses;
}

}  // namespace

void makeGuessesAtomic(Graph& graph) {
  const std::multimap<Reg, Instruction> guesses = findGuesses(graph);
  std::vector<std::string>& assumptions = graph.function.assumptions;
  for (Block& block : graph.blocks) {
    for (auto load = block.code.begin(); load != block.code.end(); ++load) {
      if (load->opcode != Opcode::Load || load->alignment != load->type.bytes()) continue;
      const auto [first, last] = guesses.equal_range(load->result);
      const auto guess = std::find_if(first, last, [&](const auto& entry) {
        return std::equal(load->operands.begin(), load->operands.end(),
                          entry.second.operands.begin());
      });
      if (guess == last) continue;
      const Instruction plain = *load;
      const Reg bits = graph.newRegister(guess->second.type);
      *load = {.opcode = Opcode::Atomic,
               .result = bits,
               .operands = plain.operands,
               .type = guess->second.type,
               .site = plain.site,
               .alignment = plain.type.bytes(),
               .atomic = AtomicOp::Load,
               .scope = guess->second.scope};
      Instruction copy = graph.move(plain.result, bits, plain.site);
      if (plain.type != guess->second.type) {
        copy.opcode = Opcode::Compute;
        copy.op = term::Op::Bitcast;
      }
      load = block.code.insert(load + 1, std::move(copy));
      if (std::ranges::count(assumptions, kGuessIsAtomic) == 0)
        assumptions.emplace_back(kGuessIsAtomic);
    }
  }
}

}  // namespace clprove::ir
