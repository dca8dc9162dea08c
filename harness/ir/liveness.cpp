#include "ir/liveness.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "ir/live_sets.hpp"

namespace clprove::ir {

struct Liveness::State {
  explicit State(const Function& function)
      : graph(function), starts(findBlockStarts(function)), onEntry(liveOnEntry(graph)) {}

  [[nodiscard]] std::vector<Reg> before(std::uint32_t instruction) const {
    std::uint32_t first = instruction;
    while (starts[first] == kNoBlock) --first;
    const std::vector<Instruction>& code = graph.blocks[starts[first]].code;

    std::set<Reg> live;
    for (const BlockId next : successors(code.back())) {
      live.insert(onEntry[next].begin(), onEntry[next].end());
    }
    for (std::size_t at = code.size(); at-- > instruction - first;) {
      live.erase(code[at].result);
      for (const Reg reg : code[at].operands) {
        if (!graph.valueOf(reg)) live.insert(reg);
      }
    }
    return {live.begin(), live.end()};
  }

  Graph graph;
  std::vector<BlockId> starts;
  std::vector<std::vector<Reg>> onEntry;
  std::unordered_map<std::uint32_t, std::vector<Reg>> answers;
};

Liveness::Liveness(const Function& function) : state_(std::make_unique<State>(function)) {}

Liveness::~Liveness() = default;

const std::vector<Reg>& Liveness::before(std::uint32_t instruction) {
  const auto [entry, isNew] = state_->answers.try_emplace(instruction);
  if (isNew) entry->second = state_->before(instruction);
  return entry->second;
}

}  // namespace clprove::ir
