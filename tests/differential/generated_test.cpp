#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis.hpp"
#include "generator.hpp"
#include "oclgrind.hpp"
#include "pocl.hpp"
#include "support/error.hpp"

namespace clprove::test {
namespace {

using plan::Kind;
using plan::Verdict;

constexpr std::uint64_t kKernelsToAProgram = 20;
constexpr unsigned kInputs = 8;

/// How often each thing happened, by its description.
using Tally = std::map<std::string, unsigned>;

/// All the checks of one generated kernel.
class Trial {
 public:
  Trial(std::uint64_t seed, PoclProgram& pocl, Tally& tally)
      : generated_(generateKernel(seed)),
        launch_(generated_.launch),
        seconds_(static_cast<double>(setting("CLPROVE_TEST_SECONDS", 20))),
        random_(seed),
        pocl_(pocl),
        tally_(tally) {
    for (unsigned i = 0; i < kInputs; ++i) inputs_.push_back(randomInput(launch_, random_));
  }

  void run() {
    const Analysis analysis(compiler_, launch_, {.seconds = seconds_});
    ++tally_[std::string(name(analysis.verdict()))];
    if (analysis.verdict() == Verdict::Proved) {
      checkProof(analysis);
      checkAgainstMutant(analysis);
    } else if (analysis.verdict() == Verdict::Refuted) {
      checkRefutation(analysis);
    } else {
      MESSAGE(fmt::format("{}: {}", launch_.kernel, analysis.summary()));
    }
  }

 private:
  /// A failure prints a file that `clprove check` can take.
  static void expect(bool holds, const std::string& problem, const Launch& launch,
                     const std::string& flags = {}) {
    CHECK_MESSAGE(
        holds, fmt::format("{}: {}\n// check: --kernel {} --global {} --local {} "
                           "--buffer in={} --buffer out={} {}\n{}",
                           launch.kernel, problem, launch.kernel, launch.global, launch.local,
                           launch.buffers[0].count, launch.buffers[1].count, flags, launch.source));
  }

  static std::string describe(const Memory& memory) {
    std::string text;
    for (const Cells& cells : memory) {
      for (const std::uint64_t cell : cells) text += fmt::format(" {}", cell);
      text += ';';
    }
    return text;
  }

  void checkProof(const Analysis& analysis) {
    for (std::size_t i = 0; i < kInputs; ++i) {
      const Memory& input = inputs_[i];
      const Memory ours = analysis.finalMemory(input);
      const Memory theirs = pocl_.run(launch_, input);
      if (ours == theirs && i >= (generated_.mayBeFaulty ? 3 : 1)) continue;
      const Simulation simulation = simulate(launch_, input);
      if (!simulation.faults.empty())
        return expect(false, "proved, but on" + describe(input) + " " + simulation.faults[0],
                      launch_);
      expect(ours == simulation.final,
             fmt::format("on{} we get{} and Oclgrind{}", describe(input), describe(ours),
                         describe(simulation.final)),
             launch_);
      if (ours != theirs) {
        ++tally_["PoCL differs from Oclgrind"];
        return;
      }
    }
    ++tally_["equal to PoCL"];
  }

  void checkRefutation(const Analysis& analysis) {
    const auto faults = analysis.faults();
    expect(generated_.mayBeFaulty, "safe by construction, but " + analysis.summary(), launch_);
    REQUIRE(!faults.empty());
    // Oclgrind does not look for a zero divisor.
    const auto isDivision = [](const plan::Finding& f) { return f.kind == Kind::DivisionByZero; };
    if (std::any_of(faults.begin(), faults.end(), isDivision)) return;
    const Memory input = analysis.inputOf(faults.front());
    const bool isConfirmed = !simulate(launch_, input).faults.empty();
    ++tally_[isConfirmed ? "confirmed by Oclgrind" : "not confirmed by Oclgrind"];
    if (!isConfirmed)
      MESSAGE(fmt::format("{}: Oclgrind finds nothing on{}, but {}", launch_.kernel,
                          describe(input), analysis.summary()));
  }

  /// Tests the proofs of claims, with the symbolic results that checkProof has just tested.
  void checkAgainstMutant(const Analysis& original) {
    const Launch both = withMutant(launch_, "mutant", random_);
    try {
      compiler_.compile({.path = kSourcePath, .text = both.source});
    } catch (const BuildError&) {
      return;  // The new operator does not suit its operands.
    }
    Launch alone = both;
    alone.kernel = "mutant";
    const Analysis mutant(compiler_, alone, {.seconds = seconds_});
    if (mutant.verdict() != Verdict::Proved) return;
    const auto differOn = [&](const Memory& input) {
      return original.finalMemory(input) != mutant.finalMemory(input);
    };
    const Analysis equal(compiler_, both, {.reference = "mutant", .seconds = seconds_});
    ++tally_[fmt::format("equality to a mutant {}", name(equal.verdict()))];
    if (equal.verdict() == Verdict::Proved) {
      bool differ = false;
      for (int i = 0; i < 100 && !differ; ++i) differ = differOn(randomInput(launch_, random_));
      expect(!differ, "proved equal to a mutant that differs", both, "--against mutant");
    }
    for (const plan::Finding& fault : equal.faults())
      expect(fault.kind == Kind::WrongResult && differOn(equal.inputOf(fault)),
             "equal to the mutant on the input given for " + equal.summary(), both,
             "--against mutant");
  }

  Generated generated_;
  const Launch& launch_;
  double seconds_;
  std::mt19937_64 random_;
  PoclProgram& pocl_;
  Tally& tally_;
  driver::Compiler compiler_;
  std::vector<Memory> inputs_;
};

}  // namespace

TEST_CASE("generated kernels agree with PoCL and Oclgrind") {
  const std::uint64_t first = setting("CLPROVE_TEST_SEED", 1);
  const std::uint64_t count = setting("CLPROVE_TEST_KERNELS", 20);
  Tally tally;
  for (std::uint64_t start = first; start < first + count; start += kKernelsToAProgram) {
    const std::uint64_t end = std::min(start + kKernelsToAProgram, first + count);
    std::string source;
    for (std::uint64_t seed = start; seed < end; ++seed)
      source += generateKernel(seed).launch.source;
    // The kernels read memory through pointers of other types, which an optimiser may not expect.
    PoclProgram pocl(source, "-cl-opt-disable");
    for (std::uint64_t seed = start; seed < end; ++seed) {
      CAPTURE(seed);
      CHECK_NOTHROW(Trial(seed, pocl, tally).run());
    }
  }
  std::string counts;
  for (const auto& [what, times] : tally) counts += fmt::format("\n{}: {}", what, times);
  MESSAGE(counts);

  // An oracle may be wrong now and then, and a proof may run out of time, but not as a rule.
  CHECK(tally["error"] == 0);
  CHECK(tally["unknown"] <= count / 5);
  CHECK(tally["PoCL differs from Oclgrind"] <= count / 20);
  CHECK(tally["not confirmed by Oclgrind"] <= count / 20);
}

}  // namespace clprove::test
