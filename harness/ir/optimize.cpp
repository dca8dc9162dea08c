#include "ir/optimize.hpp"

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
  settleShortCuts(graph);
  allocateRegisters(graph);
  tidyControlFlow(graph);
  return linearize(std::move(graph));
}

}  // namespace clprove::ir
