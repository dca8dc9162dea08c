#include "ir/optimize.hpp"

#include <algorithm>

#include "ir/passes/passes.hpp"

namespace clprove::ir {

namespace {

/// Each further round or sweep finds less; stopping early only leaves the code longer.
constexpr int kMaxRounds = 10;
constexpr int kMaxSweeps = 8;

void simplifyValues(Graph& graph) {
  tidyControlFlow(graph);
  addPreheaders(graph);
  enterSsa(graph);
  for (int sweep = 0; sweep < kMaxSweeps && numberValues(graph); ++sweep) removeDeadCode(graph);
  if (hoistInvariants(graph)) numberValues(graph);
  removeDeadCode(graph);
  leaveSsa(graph);
}

bool hasSwap(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [](const Block& block) {
    return std::ranges::count(block.code, AtomicOp::CompareExchange, &Instruction::atomic) != 0;
  });
}

}  // namespace

Function optimize(Graph graph) {
  graph.removeUnreachableBlocks();
  threadJumps(graph);
  simplifyValues(graph);
  for (int round = 1; round < kMaxRounds; ++round) {
    const bool promoted = promoteObjects(graph);
    if (!threadJumps(graph) && !promoted) break;
    simplifyValues(graph);
  }
  if (graph.function.isCuda && hasSwap(graph)) {
    enterSsa(graph);
    numberValues(graph);
    makeGuessesAtomic(graph);
    leaveSsa(graph);
  }
  settleShortCuts(graph);
  allocateRegisters(graph);
  tidyControlFlow(graph);
  return linearize(std::move(graph));
}

}  // namespace clprove::ir
