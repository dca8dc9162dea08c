#include "device/past_run.hpp"

#include "device/compare.hpp"
#include "device/oracle.hpp"

namespace clprove::device {

std::optional<Outcome> comparePastRun(const plan::Plan& plan, const plan::Evidence& evidence,
                                      PastRun run) {
  RunFile file{.terms = plan.terms, .buffers = runBuffers(plan, evidence), .launches = {{}}};
  Trial trial{.name = "the program's own input", .buffers = std::move(run.before)};
  Observation observed;
  for (std::uint32_t buffer = 0; buffer < file.buffers.size(); ++buffer) {
    // The plan rounds a buffer up to whole elements.
    trial.buffers[buffer].resize(file.buffers[buffer].bytes);
    run.after[buffer].resize(file.buffers[buffer].bytes);
    observed.contents[{0, buffer}] = std::move(run.after[buffer]);
  }
  const term::CellReader inputs = [&](term::SymbolId symbol, std::uint64_t index) {
    return readCell(file, trial, observed, symbol, index).value_or(0);
  };

  term::Evaluator evaluate(*plan.terms, inputs);
  for (const term::Term condition : evidence.assumptions)
    if (evaluate(condition) == 0) return std::nullopt;
  for (const auto& [cell, value] : evidence.fixed.cells)
    if (inputs(cell.first, cell.second) != value) return std::nullopt;

  const plan::Settings byBits{.exactFloats = true};
  trial.expected = Oracle(plan, evidence, byBits).expect(inputs);
  // Another queue may have been writing to the rest of a buffer.
  trial.expected.listsAllWrites = false;
  Comparison comparison(file, run.device);
  comparison.add(trial, observed);
  return comparison.outcome();
}

}  // namespace clprove::device
