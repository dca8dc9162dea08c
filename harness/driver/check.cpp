#include "driver/check.hpp"

#include <algorithm>
#include <optional>

#include "driver/barrier_advice.hpp"
#include "driver/cache.hpp"
#include "driver/cuda_words.hpp"
#include "driver/failure.hpp"
#include "driver/order_advice.hpp"
#include "driver/run_files.hpp"
#include "driver/shared_modules.hpp"
#include "driver/sources.hpp"
#include "driver/waivers.hpp"
#include "plan/counterexample.hpp"
#include "plan/json/forms.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::driver {

namespace {

constexpr const char* kUncheckedFile = "unchecked";
constexpr const char* kNoResultFile = "no-result";

plan::Result withoutRunFiles(plan::Result proved, const std::string& reason) {
  proved.deviceChecks.push_back({.status = plan::DeviceCheck::Status::Skipped, .detail = reason});
  proved.findings.push_back(
      {.kind = plan::Kind::Limit,
       .severity = plan::Severity::Warning,
       .message = "the proof holds, but there is no run file to check a device with: " + reason,
       .help = "check a smaller launch on the device"});
  return proved;
}

/// A job that has been planned and compiled.
class Check {
 public:
  Check(const Job& job, Compiler& compiler, const Products& products, const Budget& budget,
        const Worker::Channel& channel)
      : job_(job),
        products_(products),
        budget_(budget),
        channel_(channel),
        compiler_(compiler),
        planned_(job.infer ? infer() : Inferred{job.makePlan(compiler), job.settings}),
        code_(compiler.code(plan_, settings_)) {
    if (plan_.name.empty()) plan_.name = job.name;
    for (Program& program : plan_.programs) {
      const frontend::Module& module = compiler.compile(program);
      fingerprints_.push_back(module.fingerprint());
      addCommentWaivers(module, settings_.waivers);
      program.includes.insert(module.includes().begin(), module.includes().end());
    }
  }

  void run() {
    channel_.rename(plan_.name);
    // The key is taken first, since proving adds terms to the plan.
    std::optional<CacheEntry> entry;
    const bool isExperiment =
        settings_.stats || !settings_.disabled.empty() || !settings_.dumpSmtDirectory.empty();
    if (!products_.cacheFolder.empty() && !job_.decide && !isExperiment) {
      entry.emplace(products_.cacheFolder, products_.build, plan_, fingerprints_, settings_,
                    products_.runFiles);
    }
    std::optional<Proof> proof = entry ? entry->load() : std::nullopt;
    if (!proof) {
      proof = prove();
      if (entry && proof->result.deviceChecks.empty()) entry->store(*proof);
    }
    if (proof->result.verdict == plan::Verdict::Proved)
      saveRunFiles(proof->runFiles, products_.folder, "case");
    plan::Result result = deliver(std::move(proof->result));
    // The verdict is safe by now, even if the advice overruns the budget.
    if (job_.advise && job_.advise(result, compiler_, budget_)) channel_.deliver(result);
    if (suggestOrders(result, {plan_, code_, settings_, budget_})) channel_.deliver(result);
    if (suggestBarriers(result, {plan_, code_, settings_, budget_})) channel_.deliver(result);
  }

 private:
  [[nodiscard]] Inferred infer() const {
    const Activity phase(budget_, Level::Phase, "infer");
    Inferred inferred = job_.infer(compiler_, budget_);
    phase.succeed();
    return inferred;
  }

  plan::Result deliver(plan::Result result) const {
    if (result.name.empty()) result.name = plan_.name;
    result.checkLine = planned_.checkLine;
    if (!planned_.remark.empty()) result.coverage.arguments.push_back(planned_.remark);
    useCudaWords(result, plan_, code_);
    attachSources(result, plan_.programs);
    attachStandIns(result, {job_.origin, kernelLocation()});
    result.seconds = budget_.secondsSpent();
    if (settings_.stats) result.stats = budget_.usage();
    if (products_.counterexamples) plan::attachCounterexamples(result, plan_, settings_);
    channel_.deliver(result);
    return result;
  }

  [[nodiscard]] SourceLocation kernelLocation() const {
    const auto kernel =
        std::ranges::find(plan_.launches, plan::Launch::Role::Kernel, &plan::Launch::role);
    return kernel == plan_.launches.end() ? SourceLocation{}
                                          : code_[kernel - plan_.launches.begin()]->location;
  }

  /// The points of a sweep are many, and a small budget must last for the smaller samples.
  [[nodiscard]] std::uint64_t elementsOnDevice() const {
    constexpr double kAmpleSeconds = 30;
    constexpr std::uint64_t kAmpleMib = 1024;
    const bool isAmple = (job_.sweep.empty() || job_.sweep == job_.name) &&
                         settings_.timeoutSeconds >= kAmpleSeconds &&
                         settings_.maxMemoryMib >= kAmpleMib;
    return isAmple ? prove::Verifier::kManyElements : prove::Verifier::kFewElements;
  }

  [[nodiscard]] Proof prove() const {
    prove::Task task{plan_, code_, settings_, budget_, products_.cores};
    task.onRefuted = [&](const plan::Result& soFar) { deliver(soFar); };
    Proof proof;
    const prove::EvidenceSink sink = [&](const plan::Evidence& evidence) {
      proof.runFiles.push_back(makeRunFile(task, evidence, compiler_));
      return true;
    };
    if (job_.decide) {
      proof.result = job_.decide(task, products_.runFiles ? sink : nullptr);
      return proof;
    }
    prove::Verifier verifier(task);
    proof.result = verifier.decide();
    if (!products_.runFiles || proof.result.verdict != plan::Verdict::Proved) return proof;
    deliver(
        withoutRunFiles(proof.result, "making it takes more time or memory than the check has"));
    try {
      if (const std::vector<std::string> sizes = verifier.collectEvidence(sink, elementsOnDevice());
          !sizes.empty())
        proof.result.coverage.arguments.push_back("on a device: " + join(sizes, "; "));
    } catch (const GaveUp& reason) {
      return {withoutRunFiles(std::move(proof.result), reason.what())};
    } catch (...) {
      return {resultOfException(plan_.name)};
    }
    return proof;
  }

  const Job& job_;
  const Products& products_;
  const Budget& budget_;
  const Worker::Channel& channel_;
  Compiler& compiler_;
  Inferred planned_;
  plan::Plan& plan_ = planned_.plan;
  plan::Settings& settings_ = planned_.settings;
  std::vector<const ir::Function*> code_;
  std::vector<std::string> fingerprints_;  ///< One for each program.
};

}  // namespace

void runCheck(const Job& job, const Products& products, const Budget& budget,
              const Worker::Channel& channel) {
  Compiler compiler({&budget, products.memoFolder}, products.compiled);
  std::optional<Check> check;
  try {
    const Activity phase(budget, Level::Phase, "compile");
    check.emplace(job, compiler, products, budget, channel);
    const auto unchecked =
        job.findUnchecked ? job.findUnchecked(compiler) : std::vector<plan::Result>{};
    if (!unchecked.empty())
      writeFileAtomically(joinPath(products.folder, kUncheckedFile), plan::encode(unchecked));
    if (!products.memoFolder.empty()) SharedModules::offer(compiler, products.folder);
    phase.succeed();
  } catch (const NothingToCheck&) {
    return writeFileAtomically(joinPath(products.folder, kNoResultFile), "");
  } catch (...) {
    plan::Result result = resultOfException(job.name);
    attachSources(result, {&compiler.rejected(), 1});
    attachStandIns(result, {job.origin, {compiler.rejected().path, 1}});
    return channel.deliver(result);
  }
  check->run();
}

std::vector<plan::Result> resultsOfCheck(plan::Result delivered, const std::string& folder) {
  if (pathExists(joinPath(folder, kNoResultFile))) return {};
  std::vector<plan::Result> results;
  if (const std::string path = joinPath(folder, kUncheckedFile); pathExists(path))
    results = plan::decode<std::vector<plan::Result>>(readFile(path));
  results.insert(results.begin(), std::move(delivered));
  return results;
}

}  // namespace clprove::driver
