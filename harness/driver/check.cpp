#include "driver/check.hpp"

#include <optional>

#include "driver/barrier_advice.hpp"
#include "driver/run_files.hpp"
#include "driver/sources.hpp"
#include "driver/waivers.hpp"
#include "plan/counterexample.hpp"

namespace clprove::driver {

Check::Check(const Job& job, Compiler& compiler)
    : job_(job),
      plan_(job.makePlan(compiler)),
      settings_(job.settings),
      code_(compiler.code(plan_)) {
  if (plan_.name.empty()) plan_.name = job.name;
  for (Program& program : plan_.programs) {
    const frontend::Module& module = compiler.compile(program);
    modules_.push_back(&module);
    addCommentWaivers(module, settings_.waivers);
    program.includes.insert(module.includes().begin(), module.includes().end());
  }
}

void Check::run(const Products& products, const Budget& budget,
                const Worker::Deliver& deliver) const {
  const bool withRunFiles = !products.runFileFolder.empty();
  // The key is taken first, since proving adds terms to the plan.
  std::optional<CacheEntry> entry;
  const bool isExperiment =
      settings_.stats || !settings_.disabled.empty() || !settings_.dumpSmtDirectory.empty();
  if (!products.cacheFolder.empty() && !job_.decide && !isExperiment) {
    std::vector<std::string> fingerprints;
    fingerprints.reserve(modules_.size());
    for (const frontend::Module* module : modules_) fingerprints.push_back(module->fingerprint());
    entry.emplace(products.cacheFolder, products.build, plan_, fingerprints, settings_,
                  withRunFiles);
  }
  std::optional<Proof> proof = entry ? entry->load() : std::nullopt;
  const auto complete = [&](plan::Result& result) {
    if (result.name.empty()) result.name = plan_.name;
    attachSources(result, plan_.programs);
    result.seconds = budget.secondsSpent();
    if (settings_.stats) result.stats = budget.usage();
    if (products.counterexamples) plan::attachCounterexamples(result, plan_, settings_);
  };
  if (!proof) {
    prove::Task task{plan_, code_, settings_, budget, products.cores};
    task.onRefuted = [&](plan::Result soFar) {
      complete(soFar);
      deliver(soFar);
    };
    proof = prove(task, withRunFiles);
    if (entry) entry->store(*proof);
  }

  plan::Result& result = proof->result;
  complete(result);
  if (result.verdict == plan::Verdict::Proved) {
    saveRunFiles(proof->runFiles, products.runFileFolder, "case");
  }
  deliver(result);
  // The verdict is safe by now, even if the advice overruns the budget.
  if (suggestBarriers(result, {plan_, code_, settings_, budget})) deliver(result);
}

Proof Check::prove(const prove::Task& task, bool withRunFiles) const {
  Proof proof;
  prove::EvidenceSink sink;
  if (withRunFiles) {
    sink = [&](const plan::Evidence& evidence) {
      proof.runFiles.push_back(makeRunFile(task, evidence));
    };
  }
  proof.result = job_.decide ? job_.decide(task, sink) : prove::prove(task, sink);
  return proof;
}

}  // namespace clprove::driver
