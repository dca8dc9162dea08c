#include "frontend/lower/spaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "ir/passes/effects.hpp"

namespace clprove::frontend {

namespace {

constexpr const char* kOwnAtomics =
    "cuda::atomic works on a thread's own variable, as it does not in older releases of libcu++";

/// The objects that a register may name, anywhere in the function.
class Targets {
 public:
  explicit Targets(const ir::Graph& graph) : graph_(graph) {
    std::set<ir::Reg> stored;
    for (const ir::Block& block : graph.blocks) {
      for (const ir::Instruction& in : block.code) {
        if (in.opcode == ir::Opcode::AddressOf) stored.insert(in.operands[0]);
        if (in.opcode == ir::Opcode::ObjectOf) sources_.emplace(in.result, kMemory);
        if (in.type != term::kI32) continue;
        for (const ir::Reg source : ir::copiedOperands(in)) sources_.emplace(in.result, source);
      }
    }
    for (const ir::Reg reg : stored) sources_.emplace(kMemory, reg);
  }

  const std::vector<std::uint64_t>& of(ir::Reg reg) {
    const auto [entry, isNew] = known_.try_emplace(reg);
    if (!isNew) return entry->second;
    std::set<ir::Reg> seen{reg};
    for (std::vector<ir::Reg> pending{reg}; !pending.empty();) {
      const ir::Reg next = pending.back();
      pending.pop_back();
      const auto object = next == kMemory ? std::nullopt : graph_.valueOf(next);
      if (object && *object != 0 && *object < graph_.function.objects.size())
        entry->second.push_back(*object);
      const auto [first, last] = sources_.equal_range(next);
      for (auto edge = first; edge != last; ++edge) {
        if (seen.insert(edge->second).second) pending.push_back(edge->second);
      }
    }
    return entry->second;
  }

 private:
  static constexpr ir::Reg kMemory = ir::kNoReg;  ///< Stands for all pointers that are stored.

  const ir::Graph& graph_;
  std::multimap<ir::Reg, ir::Reg> sources_;
  std::map<ir::Reg, std::vector<std::uint64_t>> known_;
};

/// What is wrong with the instruction if it acts on the object; empty if nothing is.
std::string offenceOf(const ir::Instruction& in, const ir::Object& object, bool isTable) {
  const bool isAtomic = in.opcode == ir::Opcode::Atomic;
  if (isTable || object.space == ir::Space::Constant) {
    if (isAtomic && in.atomic == ir::AtomicOp::Load) return {};
    return fmt::format("a write to {}, which is constant", object.variable.name);
  }
  if (!isAtomic || object.space != ir::Space::Private || in.scope == ir::Scope::WorkItem) return {};
  return fmt::format("an atomic on {}, which is in neither global nor shared memory",
                     object.variable.name);
}

}  // namespace

void guardSpaces(ir::Graph& graph, const std::set<std::uint64_t>& tables) {
  using enum ir::Opcode;
  Targets targets(graph);
  std::vector<std::string>& messages = graph.function.messages;
  std::vector<std::string>& assumptions = graph.function.assumptions;
  for (std::size_t number = 1; number < graph.blocks.size(); ++number) {
    for (ir::Instruction& in : std::exchange(graph.blocks[number].code, {})) {
      std::vector<ir::Instruction>& code = graph.blocks[number].code;
      if (in.opcode == Store || in.opcode == Copy || in.opcode == Fill || in.opcode == Atomic) {
        for (const std::uint64_t object : targets.of(in.operands[0])) {
          const std::string offence =
              offenceOf(in, graph.function.objects[object], tables.contains(object));
          if (offence.empty()) continue;
          if (in.aux == kMayBeOwn && graph.function.objects[object].space == ir::Space::Private &&
              !tables.contains(object)) {
            if (std::ranges::count(assumptions, kOwnAtomics) == 0)
              assumptions.emplace_back(kOwnAtomics);
            continue;
          }
          const auto message = std::ranges::find(messages, offence) - messages.begin();
          if (message == std::ssize(messages)) messages.push_back(offence);
          // Unlike a question for the space, this folds away once the pointer is known.
          const ir::Reg isOther = graph.newRegister(term::kBool);
          code.push_back({.opcode = Compute,
                          .result = isOther,
                          .operands = {in.operands[0], graph.constant(term::kI32, object)},
                          .type = term::kBool,
                          .site = in.site,
                          .op = term::Op::Ne});
          code.push_back(
              {.opcode = Require, .operands = {isOther}, .site = in.site, .immediate = message});
        }
      }
      code.push_back(std::move(in));
    }
  }
}

}  // namespace clprove::frontend
