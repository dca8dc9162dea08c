#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/build_options.hpp"
#include "cli/commands.hpp"
#include "driver/replay.hpp"
#include "report/plain.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/utf8.hpp"

namespace clprove::cli {
namespace {

constexpr std::uint64_t kMaxFileBytes = 256 << 20;

plan::Counterexample load(const std::string& path) {
  const std::string text = readFile(path, kMaxFileBytes);
  try {
    return plan::parseCounterexample(text);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot replay '{}': {}", path, error.what()));
  }
}

std::string deviceVerdict(const plan::Result& result) {
  using Status = plan::DeviceCheck::Status;
  if (result.deviceChecks.empty()) return "The kernel was not run on the device.";
  const plan::DeviceCheck& check = result.deviceChecks.front();
  switch (check.status) {
    case Status::Mismatched: return "The device showed a fault: " + check.detail + ".";
    case Status::Failed: return "The kernel did not run to its end on the device: " + check.detail;
    case Status::Skipped: return "The device could not show the fault: " + check.detail;
    case Status::Matched: break;
  }
  if (result.verdict == plan::Verdict::Proved) return "The device showed no fault either.";
  return "The device did not show the fault. That does not clear the kernel: a device follows one "
         "schedule\nof many, and hides most faults that leave the checked results right.";
}

std::string conclusion(const plan::Result& result, plan::Kind saved) {
  if (result.verdict == plan::Verdict::Proved)
    return "This input passes. Run the check again to cover the others.";
  const auto fault =
      std::find_if(result.findings.begin(), result.findings.end(),
                   [](const auto& finding) { return finding.severity == plan::Severity::Error; });
  if (result.verdict != plan::Verdict::Refuted || fault == result.findings.end())
    return "The replay did not reach a verdict.";
  if (fault->kind == saved) return fmt::format("The fault shows: {}.", name(saved));
  return fmt::format("The saved {} does not show, but another fault does: {}.", name(saved),
                     name(fault->kind));
}

int replay(Session& session, const std::string& path, const std::string& source) {
  plan::Counterexample saved = load(path);
  if (!source.empty()) {
    session.prepare({source});
    driver::replaceSource(saved, source, readSource(source));
  }
  saved.settings.timeoutSeconds = session.settings.timeoutSeconds;
  saved.settings.maxMemoryMib = session.settings.maxMemoryMib;

  std::optional<device::RunnerOptions> device;
  if (session.pipeline.device) {
    device = {.device = *session.pipeline.device, .program = session.pipeline.runner};
    device::chooseDevice(device::listDevices(*device), device->device);
  }
  const plan::Result result =
      driver::run({driver::replayJob(saved, device)},
                  {.keepCounterexamples = !session.outputs.directory.empty()})
          .at(0);

  if (!result.findings.empty() && !result.findings.front().explanation.timelines.empty())
    session.print("steps that lead to the fault:\n" +
                  report::formatTimeline(result.findings.front().explanation.timelines.front()) +
                  "\n");
  session.add(result);
  const int status = session.finish();
  if (result.verdict == plan::Verdict::Error) return status;
  session.print("\n" + conclusion(result, saved.finding.kind) + "\n");
  if (device) session.print(printableLines(deviceVerdict(result)) + "\n");
  return status;
}

}  // namespace

Subcommand replayCommand(Session& session) {
  const auto source = std::make_shared<std::string>();
  OptionGroup own{
      "Replay",
      {{"--source", "FILE", "try this edited kernel, or header, in place of the saved one",
        [source](const std::string& value) { *source = value; }},
       session.deviceOption()}};
  for (Option& option : proofOptions(session.settings).options)
    if (option.names == "--timeout" || option.names == "--max-memory")
      own.options.push_back(std::move(option));
  return {.name = "replay",
          .usage = "FILE.cex.json [flags]",
          .summary = "Run a saved counterexample again, step by step.",
          .options = {own, session.reportOptions()},
          .run = [&session, source](const std::vector<std::string>& operands) {
            if (operands.size() != 1)
              throw Error("'replay' takes one counterexample, as --report-dir saves them");
            return replay(session, operands.front(), *source);
          }};
}

}  // namespace clprove::cli
