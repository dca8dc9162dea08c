// CUDA's meetings, and lock step, against a plain run of the generator's description of a kernel.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "prove/checks.hpp"
#include "prove/dice.hpp"
#include "prove/warp_oracle.hpp"
#include "support/text.hpp"

namespace clprove::testing {
namespace {

/// By the way of proving, and its verdict or kind of fault.
using WarpTally = std::map<std::string, std::uint64_t>;

class WarpSubject {
 public:
  WarpSubject(WarpKernel kernel, WarpTally& tally) : kernel_(std::move(kernel)), tally_(tally) {}

  /// On one input the verdict must be exact, and the threads must end with the oracle's values.
  void compareInputs() {
    for (unsigned flags = 0; flags < inputs_; ++flags) {
      const WarpOutcome truth = runWarpKernel(kernel_, {flags});
      const bool hasValues = truth.faults.empty();
      const auto claim = [&](std::uint64_t threads) {
        return fmt::format(" --arg first=64 --arg last=64 --arg checks={} --arg want={}", threads,
                           fmt::join(truth.values, ","));
      };
      const std::string given = fmt::format("--arg in={},{}", flags & 1, flags >> 1);
      compare("one input", given + claim(hasValues ? ~truth.arbitrary : 0), truth.faults, true);
      if (!hasValues) continue;
      if (truth.arbitrary != 0)
        compare("one input", given + claim(truth.arbitrary), {"assertion"}, true);
      if (inputs_ == 1) continue;
      // The same, with guards and masks as terms.
      const std::string assumed =
          fmt::format("--assume '!!in[0] == {} && !!in[1] == {}'", flags & 1, flags >> 1);
      compare("assumed input", assumed + claim(~truth.arbitrary), {}, false);
      if (truth.arbitrary != 0)
        compare("assumed input", assumed + claim(truth.arbitrary), {"assertion"}, false);
    }
  }

  /// Whether the kernel is right.
  bool compareMethods() {
    for (const char* method : {"summaries", "arbitrary-group", "schedule-search"})
      compareOnAnyInput(method, {});
    return compareOnAnyInput("any input", {});
  }

  void comparePairs(std::uint64_t seed) {
    Dice dice(seed);
    const unsigned n = kernel_.threads;
    for (unsigned pair = 0; pair < std::min(n * (n - 1), 12U); ++pair) {
      const unsigned first = n <= 4 ? pair % n : dice.below(n);
      const unsigned last = (first + 1 + (n <= 4 ? pair / n : dice.below(n - 1))) % n;
      compareOnAnyInput("pair", {0, first, last});
      if (pair < 2)
        compareOnAnyInput(pair == 0 ? "summaries" : "schedule-search", {0, first, last});
    }
  }

 private:
  bool compareOnAnyInput(const std::string& way, WarpInput input) {
    std::set<std::string> faults;
    for (input.flags = 0; input.flags < inputs_; ++input.flags)
      faults.merge(runWarpKernel(kernel_, input).faults);
    compare(way,
            fmt::format("--arg first={} --arg last={} --arg checks=0", input.first, input.last),
            faults, inputs_ == 1 && !isMethod(way));
    return faults.empty();
  }

  static bool isMethod(std::string_view way) {
    return std::ranges::count(prove::techniques(), way, &Technique::name) != 0;
  }

  void compare(const std::string& way, const std::string& more, const std::set<std::string>& faults,
               bool mustDecide) {
    const std::string flags = kernel_.flags() + " " + more;
    const std::string expected =
        faults.empty() ? "proved" : fmt::to_string(fmt::join(faults, " | "));
    INFO(way, "\n// check: ", flags, "\n// expect: ", expected, "\n", source_);
    Check check(compiler_, source_, flags, "test.cu");
    if (way == "arbitrary-group") check.largeFrom = 0;
    if (isMethod(way)) keepOnly(check, {way});
    const plan::Result result = check.prove();
    INFO(summaryOf(result), ": ", result.findings.empty() ? "" : result.findings[0].message);
    std::vector<std::string> outcomes = splitWords(summaryOf(result));
    if (result.verdict == plan::Verdict::Refuted) {
      outcomes.erase(outcomes.begin());
      for (const std::string& kind : outcomes) CHECK(faults.contains(kind));
    } else {
      outcomes.resize(1);
      CHECK((result.verdict == plan::Verdict::Proved ? faults.empty() : !mustDecide));
    }
    for (const std::string& outcome : outcomes) ++tally_[way + ": " + outcome];
  }

  WarpKernel kernel_;
  std::string source_ = kernel_.source();
  unsigned inputs_ = source_.find("in[") != std::string::npos ? 1U << kWarpInputs : 1;
  driver::Compiler compiler_;
  WarpTally& tally_;
};

struct WarpComparison {
  /// The usual kernels are few, and chosen for having every outcome.
  WarpComparison(bool inLockStep, std::uint64_t usualSeed, std::uint64_t usualCount)
      : count(numberFromEnvironment("CLPROVE_FUZZ_COUNT", usualCount)) {
    const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", usualSeed);
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      INFO("seed ", seed);
      WarpSubject subject(warpKernel(seed, inLockStep), tally);
      subject.compareInputs();
      if (subject.compareMethods()) subject.comparePairs(seed);
    }
    std::string table;
    for (const auto& [what, times] : tally) table += fmt::format("\n{} {}", times, what);
    MESSAGE(count, " kernels:", table);
  }

  std::uint64_t count;
  WarpTally tally;
};

TEST_CASE("CUDA's barriers, masks, shuffles and exits are judged as a plain run judges them") {
  WarpComparison run(false, 24, 8);
  for (const char* outcome :
       {"one input: assertion", "any input: proved", "any input: data-race",
        "any input: barrier-divergence", "pair: proved", "pair: data-race", "summaries: proved",
        "arbitrary-group: proved", "schedule-search: proved"}) {
    INFO(std::string(outcome));
    CHECK(run.tally[outcome] > 0);
  }
  CHECK(run.tally["any input: unknown"] <= run.count / 5);
}

TEST_CASE("lock step orders the accesses that a plain run finds ordered") {
  WarpComparison run(true, 4, 4);
  CHECK(run.tally["pair: proved"] > 0);
  CHECK(run.tally["pair: data-race"] > 0);
  CHECK(run.tally["any input: unknown"] + run.tally["pair: unknown"] == 0);
}

}  // namespace
}  // namespace clprove::testing
