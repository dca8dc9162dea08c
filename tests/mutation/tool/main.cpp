// clprove-mutate: shows that the models have teeth, by running them on broken kernels.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "cli/command.hpp"
#include "equivalents.hpp"
#include "support/files.hpp"
#include "trial.hpp"

namespace clprove::mutation {
namespace {

struct Tally {
  unsigned mutants = 0;
  unsigned refuted = 0;
  unsigned equivalent = 0;
  unsigned caughtOnDevice = 0;
};

class Campaign {
 public:
  Campaign(std::set<std::string> equivalents, bool onDevice, bool verbose)
      : equivalents_(std::move(equivalents)), onDevice_(onDevice), verbose_(verbose) {
    printRow("model", "mutants", "refuted", "equivalent", "on device");
  }

  void add(const std::string& model, const std::vector<Fate>& fates) {
    Tally tally;
    std::set<std::string> files;
    for (const Fate& fate : fates) {
      files.insert(fate.file);
      if (!fate.compiles) continue;
      const bool listed = equivalents_.erase(fate.mutant) > 0;
      const bool refuted = fate.verdict == plan::Verdict::Refuted;
      const bool proved = fate.verdict == plan::Verdict::Proved;
      for (Tally* counts : {&tally, &total_}) {
        ++counts->mutants;
        counts->refuted += refuted ? 1 : 0;
        counts->equivalent += proved && listed ? 1 : 0;
        counts->caughtOnDevice += fate.caughtOnDevice ? 1 : 0;
      }
      const std::string story =
          fmt::format("{} is {}{}{}", fate.mutant, plan::name(fate.verdict),
                      listed ? ", and listed as equivalent" : "", proved ? "" : ": " + fate.detail);
      if (listed ? !proved : !refuted) {
        complain(story);
      } else if (verbose_) {
        fmt::print("  {}{}\n", story, fate.caughtOnDevice ? " (caught on the device)" : "");
      }
    }
    for (const std::string& listed : equivalents_) {
      if (files.contains(listed.substr(0, listed.find(':')))) {
        complain(listed + " is listed as equivalent, but there is no such mutant");
      }
    }
    if (tally.mutants == 0) complain(model + " has no mutant, so nothing was tried");
    print(model, tally, std::ranges::none_of(files, [](const std::string& file) {
            return languageOf(file) == std::string_view(kCuda);
          }));
  }

  [[nodiscard]] int finish() const {
    print("all", total_, true);
    return failed_ ? 1 : 0;
  }

 private:
  void complain(const std::string& message) {
    fmt::print("error: {}\n", message);
    failed_ = true;
  }

  void print(const std::string& name, const Tally& tally, bool mayRun) const {
    printRow(name, tally.mutants, tally.refuted, tally.equivalent,
             onDevice_ && mayRun ? std::to_string(tally.caughtOnDevice) : "-");
  }

  static void printRow(const std::string& name, const auto&... cells) {
    fmt::print("{:<17}{:>8}{:>9}{:>12}{:>11}\n", name, cells...);
    std::fflush(stdout);
  }

  std::set<std::string> equivalents_;
  bool onDevice_;
  bool verbose_;
  Tally total_;
  bool failed_ = false;
};

int run(int argc, const char* const* argv) {
  cli::Session session;
  session.pipeline.device = "";
  session.settings.timeoutSeconds = 10;
  std::string folder = "kernels";
  bool verbose = false;

  const auto mutate = [&](std::vector<std::string> names) {
    const std::vector<model::Definition> models = model::catalog();
    if (names.empty()) {
      for (const model::Definition& model : models) {
        if (model.finding.empty()) names.push_back(model.name);
      }
    }
    for (const std::string& name : names) model::findModel(models, name);
    Campaign campaign(parseEquivalents(readFile(joinPath(folder, "equivalent_mutants.txt"))),
                      session.pipeline.device.has_value(), verbose);
    for (const std::string& name : names) {
      campaign.add(name, tryMutants(model::findModel(models, name), model::loadFrom({folder}),
                                    session.settings, session.pipeline));
    }
    return campaign.finish();
  };

  const cli::OptionGroup own{
      "Mutation",
      {{"--kernels", "DIR", "the kernels and their equivalent_mutants.txt (default: kernels)",
        [&](const std::string& value) { folder = value; }},
       {"--verbose", "", "say what became of each mutant", [&](const auto&) { verbose = true; }},
       session.deviceOption()}};
  return cli::runCommand(
      {.name = "clprove-mutate",
       .usage = "[MODEL...] [flags]",
       .summary = "Change each kernel in one place at a time, and expect its model to notice.",
       .options = {own, cli::proofOptions(session.settings)},
       .run = mutate},
      session, argc, argv);
}

}  // namespace
}  // namespace clprove::mutation

int main(int argc, char** argv) { return clprove::mutation::run(argc, argv); }
