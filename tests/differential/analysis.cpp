#include "analysis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "prove/prove.hpp"
#include "term/evaluate.hpp"

namespace clprove::test {
namespace {

// Buffer i has symbol i.
plan::Plan makePlan(const Launch& launch, const AnalysisOptions& options) {
  plan::Plan plan;
  plan.programs.push_back({.path = kSourcePath, .text = launch.source, .options = launch.options});
  plan::Launch run{.function = launch.kernel, .geometry = launch.geometry()};
  for (std::uint32_t i = 0; i < launch.buffers.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    auto& added = plan.buffers.emplace_back();
    added.name = fmt::format("buffer{}", i);
    added.element = term::Layout::of(buffer.scalar, "cell");
    added.count = plan.terms->constant(term::kI64, buffer.count);
    added.contents = plan.terms->addSymbol({added.name, buffer.scalar, {}, true});
    if (options.fixed) added.fixed = toBytes(buffer.scalar.type, options.fixed->at(i));
    run.arguments.emplace_back(plan::BufferArgument{.buffer = i, .image = buffer.image});
  }
  plan.launches.push_back(run);
  if (!options.reference.empty()) {
    run.role = plan::Launch::Role::Reference;
    run.function = options.reference;
    plan.launches.push_back(run);
  }
  return plan;
}

}  // namespace

Analysis::Analysis(driver::Compiler& compiler, const Launch& launch, const AnalysisOptions& options)
    : buffers_(launch.buffers), plan_(makePlan(launch, options)) {
  const auto code = compiler.code(plan_);
  const plan::Settings settings{.disabled = {"cross-check"}};
  const Budget budget(options.seconds);
  const prove::Task task{plan_, code, settings, budget};
  prove::Verifier verifier(task);
  result_ = verifier.decide();
  if (result_.verdict != plan::Verdict::Proved) return;
  verifier.collectEvidence([&](const plan::Evidence& evidence) {
    cases_.push_back(evidence);
    return true;
  });
}

std::vector<plan::Finding> Analysis::faults() const {
  std::vector<plan::Finding> faults;
  for (const plan::Finding& finding : result_.findings)
    if (finding.severity == plan::Severity::Error && finding.witness) faults.push_back(finding);
  return faults;
}

std::string Analysis::summary() const {
  std::string text = fmt::format("{} {}\n", name(result_.verdict), result_.error);
  for (const plan::Finding& finding : result_.findings)
    text += fmt::format("{}, line {}: {}\n", name(finding.kind),
                        finding.labels.empty() ? 0 : finding.labels[0].site.location.line,
                        finding.message);
  return text;
}

Memory Analysis::finalMemory(const Memory& initial) const {
  term::Evaluator evaluate(*plan_.terms, [&](term::SymbolId symbol, std::uint64_t index) {
    return symbol < initial.size() && index < initial[symbol].size() ? initial[symbol][index] : 0;
  });
  for (const plan::Evidence& evidence : cases_) {
    const auto holds = [&](term::Term condition) { return evaluate(condition) != 0; };
    if (!std::all_of(evidence.assumptions.begin(), evidence.assumptions.end(), holds)) continue;
    Memory final = initial;
    for (const plan::FinalCell& cell : evidence.cells) {
      if (cell.actual == term::kNone) throw Error("the proof gives no value for a cell");
      final.at(cell.buffer).at(cell.index) = evaluate(cell.actual);
    }
    return final;
  }
  throw Error("no case of the proof covers this input");
}

Memory Analysis::inputOf(const plan::Finding& fault) const {
  Memory memory(buffers_.size());
  for (term::SymbolId symbol = 0; symbol < buffers_.size(); ++symbol)
    for (std::uint64_t index = 0; index < buffers_[symbol].count; ++index)
      memory[symbol].push_back(fault.witness.value().inputs.get(*plan_.terms, symbol, index));
  return memory;
}

}  // namespace clprove::test
