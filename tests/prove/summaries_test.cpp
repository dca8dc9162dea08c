// Summaries, with all other methods off, against the exact run at each small size.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>

#include "prove/checks.hpp"
#include "prove/decompositions.hpp"
#include "prove/loop_kernels.hpp"
#include "support/error.hpp"

namespace clprove::testing {
namespace {

plan::Verdict verdictBy(const std::vector<std::string_view>& methods, driver::Compiler& compiler,
                        const std::string& source, const std::string& flags) {
  Check check(compiler, source, flags);
  keepOnly(check, methods);
  check.settings.disabled.insert(check.settings.disabled.end(), {"cross-check", "non-finite"});
  const Fuel fuel(check.budget, 1 << 21);
  return check.prove().verdict;
}

bool isFaultyAtSmallSize(driver::Compiler& compiler, const LoopKernel& kernel, bool& isUndecided) {
  for (const unsigned n : {1, 2, 3, 4, 5, 7, 9, 13}) {
    for (const unsigned m : {1, 2, 3, 5}) {
      const plan::Verdict verdict =
          verdictBy({"every-group", "trials", "schedule-search"}, compiler, kernel.source,
                    fmt::format("{} --arg n={} --arg m={}", kernel.flags, n, m));
      if (verdict == plan::Verdict::Refuted) return true;
      isUndecided |= verdict != plan::Verdict::Proved;
    }
  }
  return false;
}

TEST_CASE("what summaries prove, the exact run proves at each small size") {
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 40);
  std::map<plan::Verdict, std::uint64_t> verdicts;
  std::uint64_t undecided = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    driver::Compiler compiler;
    const LoopKernel kernel = loopKernel(seed);
    const std::string flags = kernel.flags + " --arg n=1..150 --arg m=1..100";
    INFO("seed ", seed, "\n// check: ", flags, "\n", kernel.source);
    const plan::Verdict verdict = verdictBy({"summaries"}, compiler, kernel.source, flags);
    ++verdicts[verdict];
    bool isUndecided = false;
    if (verdict == plan::Verdict::Proved)
      CHECK_FALSE(isFaultyAtSmallSize(compiler, kernel, isUndecided));
    undecided += isUndecided ? 1 : 0;
  }
  MESSAGE("of ", count, ": ", verdicts[plan::Verdict::Proved], " proved, ",
          verdicts[plan::Verdict::Refuted], " refuted; the exact run left a size of ", undecided,
          " undecided");
  CHECK(verdicts[plan::Verdict::Proved] > count / 3);
  CHECK(verdicts[plan::Verdict::Refuted] > count / 10);
}

TEST_CASE("a fault at a far iteration or at a wrap-around is never proved, and its twin is") {
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 22);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    driver::Compiler compiler;
    const PlantedFault planted = plantedFault(seed);
    INFO("seed ", seed, "\n// check: ", planted.flags, "\n", planted.correct, planted.faulty);
    CHECK(verdictBy({"summaries"}, compiler, planted.correct, planted.flags) ==
          plan::Verdict::Proved);
    CHECK(verdictBy({"summaries"}, compiler, planted.faulty, planted.flags) !=
          plan::Verdict::Proved);
  }
}

TEST_CASE("no error bound is proved from a closed form that hides a rounding") {
  const auto verdictOf = [](const char* body) {
    driver::Compiler compiler;
    const char* parameters = "(global const float* x, float a, int n, global float* out)";
    return verdictBy({"summaries"}, compiler,
                     fmt::format("kernel void k{0} {{ float s = 0; {1} *out = s; }}\nvoid ref{0} "
                                 "{{ float s = 0; {1} *out = s; }}",
                                 parameters, body),
                     "--kernel k --global 1 --buffer x=n+1 --buffer out=1 --arg x=1..2 --arg "
                     "a=0..100 --arg n=1..100000 --against ref --rtol 0.1 --atol 1e-6");
  };
  CHECK(verdictOf("for (int i = 0; i < n; i++) s += x[i];") == plan::Verdict::Proved);
  for (const char* body :
       {"for (int i = 0; i < (a + 1024 > 1024 ? n : 0); i++) s += x[i];", "s = x[a + 1024 > 1024];",
        "for (int i = 0; i < n; i++) { if (i == 3000) { s += 0x1p40f; s -= 0x1p40f; } s += x[i]; "
        "}"}) {
    CAPTURE(body);
    CHECK(verdictOf(body) != plan::Verdict::Proved);
  }
}

/// A change of one token may leave no C, as where it hits a name.
std::optional<plan::Verdict> verdictIfItBuilds(const std::vector<std::string_view>& methods,
                                               const std::string& source,
                                               const std::string& flags) try {
  driver::Compiler compiler;
  return verdictBy(methods, compiler, source, flags);
} catch (const BuildError&) {
  return std::nullopt;
}

TEST_CASE(
    "summaries prove decompositions for all sizes, and no mutant that the exact run refutes") {
  using enum plan::Verdict;
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 24);
  std::map<std::string, std::uint64_t> tally;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const Decomposition made = decomposition(seed);
    for (unsigned mutation = 0; mutation < 4; ++mutation) {
      const std::string source =
          (mutation == 0 ? made.kernel : mutantOf(made.kernel, 4 * seed + mutation)) +
          made.reference;
      const std::string flags = made.flags + " --arg n=1..30000 --arg m=1..30000";
      INFO("seed ", seed, "\n// check: ", flags, "\n", source);
      const std::optional<plan::Verdict> verdict = verdictIfItBuilds({"summaries"}, source, flags);
      if (!verdict) continue;
      const std::optional<plan::Verdict> exact =
          verdictIfItBuilds({"every-group", "trials"}, source,
                            made.flags + " --arg n=1..35 --arg m=" +
                                (made.flags.find("=m") == std::string::npos ? "1" : "1..3"));
      CHECK((verdict != Proved || exact != Refuted));
      if (mutation == 0) CHECK((verdict != Refuted && exact != Refuted));
      ++tally[fmt::format("{} {} / {}", mutation == 0 ? "correct" : "mutant", plan::name(*verdict),
                          plan::name(*exact))];
    }
  }
  std::string lines;
  for (const auto& [outcome, times] : tally) lines += fmt::format("\n{}: {}", outcome, times);
  MESSAGE("by summaries / at small sizes", lines);
  CHECK(tally["correct proved / proved"] >= count * 9 / 10);
  CHECK(tally["mutant refuted / refuted"] > count);
}

}  // namespace
}  // namespace clprove::testing
