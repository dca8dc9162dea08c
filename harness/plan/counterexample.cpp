#include "plan/counterexample.hpp"

#include "plan/json/forms.hpp"
#include "plan/json/terms.hpp"

namespace clprove::plan {

constexpr std::uint64_t kVersion = 4;

static void requireFits(const Archive& archive, const Witness& witness, const Plan& plan) {
  requireFits(archive, witness.inputs, *plan.terms);
  archive.require(!plan.launches.empty(), "the plan launches nothing");
  archive.require(witness.dispatch.localSizes.size() == plan.launches.size(),
                  "expected one local size for each launch");
  for (const Turn& turn : witness.schedule)
    archive.require(turn.launch < plan.launches.size(), "a turn names a launch that is not there");
}

static void describe(const Archive& archive, Counterexample& counterexample) {
  auto& [plan, settings, finding] = counterexample;
  archive.header("clprove-counterexample", kVersion);
  archive.field("plan", plan).field("settings", settings).field("finding", finding);
  if (!archive.reading()) return;
  const Archive saved = archive.member("finding");
  saved.require(finding.witness.has_value(), "has no witness");
  requireFits(saved.member("witness"), *finding.witness, plan);
  // A file from elsewhere must not choose where we write.
  settings.dumpSmtDirectory.clear();
}

void attachCounterexamples(Result& result, const Plan& plan, const Settings& settings) {
  for (Finding& finding : result.findings) {
    if (finding.severity != Severity::Error || !finding.witness) continue;
    Counterexample saved{plan, settings, finding};
    saved.settings.dumpSmtDirectory.clear();
    saved.finding.counterexample.clear();
    // A replay draws these afresh.
    saved.finding.explanation.timelines.clear();
    saved.finding.explanation.sum.reset();
    finding.counterexample = encode(saved) + "\n";
  }
}

Counterexample parseCounterexample(std::string_view text) { return decode<Counterexample>(text); }

}  // namespace clprove::plan
