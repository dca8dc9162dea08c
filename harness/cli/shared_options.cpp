#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/numbers.hpp"
#include "cli/session.hpp"
#include "driver/waivers.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "term/float_bits.hpp"

namespace clprove::cli {
namespace {

using Value = const std::string&;

constexpr std::uint64_t kMaxJobs = 512;
constexpr std::uint64_t kMaxShards = 1'000'000;
constexpr std::uint64_t kMaxSubGroupSize = 128;
constexpr std::uint64_t kMaxLockStep = 1024;

/// Whether `value` is the second of two words.
bool choose(Value value, const char* first, const char* second) {
  if (value != first && value != second) {
    throw Error(fmt::format("expected '{}' or '{}'", first, second));
  }
  return value == second;
}

driver::Shard parseShard(Value value) {
  const std::vector<std::string_view> parts = split(value, '/');
  if (parts.size() != 2) throw Error("expected I/N, as in 1/4");
  const auto count = static_cast<unsigned>(parseCount(parts[1], 1, kMaxShards));
  return {static_cast<unsigned>(parseCount(parts[0], 1, count)), count};
}

term::Tolerance& toleranceIn(plan::Settings& settings) {
  return settings.tolerance ? *settings.tolerance : settings.tolerance.emplace();
}

double parseTolerance(Value value) {
  const double number = term::toDouble(term::kF64, parseFloat(value, term::kF64));
  if (!(number >= 0) || std::isinf(number))
    throw Error("expected a number that is not negative, as in 1e-5");
  return number;
}

void disable(Value value, plan::Settings& settings) {
  std::vector<std::string> names;
  std::string listing;
  for (const Technique& technique : prove::techniques()) {
    names.emplace_back(technique.name);
    listing +=
        fmt::format("{:<7}{:<21}{}\n", name(technique.level), technique.name, technique.summary);
  }
  if (value == "list") throw Listing{listing};
  for (const std::string_view part : split(value, ',')) {
    const std::string& given = settings.disabled.emplace_back(trim(part));
    if (std::find(names.begin(), names.end(), given) == names.end()) {
      throw Error(
          fmt::format("nothing is called '{}'; {}", given, suggestNames(given, names, "names")));
    }
  }
}

Option reportFile(const char* flag, const char* help, std::string& path) {
  return {flag, "FILE", help, [&path](Value value) {
            // A forgotten value must not cost the kernel that follows the flag.
            if (isKernelFile(value)) throw Error("a report must not be written to a .cl file");
            path = value == "/dev/stdout" ? "-" : value;
          }};
}

}  // namespace

OptionGroup proofOptions(plan::Settings& settings) {
  const plan::Settings defaults = settings;
  return {"Proof",
          {{"--float", "real|exact",
            "prove float results over the reals (the default), or demand the same bits",
            [&](Value value) { settings.exactFloats = choose(value, "real", "exact"); }},
           {"--rtol", "R", "prove float results within A + R * |exact| on every conforming device",
            [&](Value value) { toleranceIn(settings).relative = parseTolerance(value); }},
           {"--atol", "A", "the absolute part of that; either is 0 unless given",
            [&](Value value) { toleranceIn(settings).absolute = parseTolerance(value); }},
           {"--schedules", "reduced|all", "'all' tries every interleaving; only for tiny launches",
            [&](Value value) { settings.allSchedules = choose(value, "reduced", "all"); }},
           {"--sub-group-size", "N", "without it, each power of two up to 64",
            [&](Value value) { settings.subGroupSize = parseCount(value, 1, kMaxSubGroupSize); }},
           {"--lock-step", "N",
            "assume that each N neighbouring work-items of a group run in lock step",
            [&](Value value) { settings.lockStep = parseCount(value, 1, kMaxLockStep); }},
           {"--strict", "", "treat warnings as faults", [&](Value) { settings.strict = true; }},
           {"--allow", "KIND", "waive a kind of finding everywhere; the result lists the waiver",
            [&](Value value) {
              for (const std::string_view kind : split(value, ',')) {
                settings.waivers.push_back({driver::parseWaivableKind(std::string(trim(kind)))});
              }
            }},
           {"--audit", "", "have Z3 prove each claim without the polynomial normal form",
            [&](Value) { settings.audit = true; }},
           {"--timeout", "SECONDS",
            fmt::format("for each check; 0 for none (default {:g})", defaults.timeoutSeconds),
            [&](Value value) { settings.timeoutSeconds = parseSeconds(value); }},
           {"--max-memory", "MIB",
            fmt::format("for each check; 0 for no limit (default {})", defaults.maxMemoryMib),
            [&](Value value) { settings.maxMemoryMib = parseMebibytes(value); }},
           {"--stats", "", "show the work and time of each phase, method and tactic",
            [&](Value) { settings.stats = true; }},
           {"--disable", "NAME[,NAME]",
            "leave out methods, tactics or the cross-check; 'list' names them",
            [&](Value value) { disable(value, settings); }},
           {"--seed", "N", "of sample inputs and of the solver",
            [&](Value value) { settings.seed = parseCount(value); }}}};
}

std::vector<OptionGroup> Session::withProvingOptions(OptionGroup own) {
  OptionGroup running{
      "Running",
      {{"--jobs,-j", "N", "checks at once (default: one a core)",
        [this](Value value) { pipeline.jobs = parseCount(value, 1, kMaxJobs); }},
       {"--shard", "I/N", "run every Nth check, starting with check I, which counts from 1",
        [this](Value value) { pipeline.shard = parseShard(value); }},
       {"--cache", "DIR", "keep proofs here, and skip checks that have not changed",
        [this](Value value) { pipeline.cacheDirectory = value; }},
       {"--dump-smt", "DIR", "save each Z3 query as SMT-LIB",
        [this](Value value) { settings.dumpSmtDirectory = value; }}}};
  return {std::move(own), proofOptions(settings), std::move(running), reportOptions()};
}

OptionGroup Session::reportOptions() {
  return {"Reports",
          {reportFile("--json", "'-' for standard output, with nothing else there", outputs.json),
           reportFile("--html", "one self-contained page", outputs.html),
           reportFile("--sarif", "SARIF 2.1.0, for code scanning", outputs.sarif),
           reportFile("--junit", "JUnit XML", outputs.junit),
           {"--report-dir", "DIR", "all four, and the counterexamples",
            [this](Value value) { outputs.directory = value; }}}};
}

Option Session::deviceOption() {
  return {"--device", "D|none",
          "a device to check on: its number in 'clprove devices', 'cpu', 'gpu' or a part "
          "of its name",
          [this](Value value) {
            pipeline.device = value == "none" ? std::nullopt : std::optional(value);
          }};
}

Option Session::exportOption() {
  return {"--export", "DIR", "save the run files of proved checks, for clprove-runner",
          [this](Value value) { pipeline.exportDirectory = value; }};
}

}  // namespace clprove::cli
