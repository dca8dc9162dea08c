// The methods for large launches against running every group in turn.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "cli/check/check_lines.hpp"
#include "plan/json/forms.hpp"
#include "prove/checks.hpp"
#include "prove/tiny_kernels.hpp"
#include "support/files.hpp"

namespace clprove::testing {
namespace {

constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

bool usedOneGroup(const plan::Result& result) {
  const auto& texts = result.coverage.arguments;
  return std::any_of(texts.begin(), texts.end(),
                     [](const std::string& text) { return text.starts_with("one group"); });
}

/// Checks safety both ways, and says whether one group was enough.
bool agreesOnSafety(Check& check) {
  while (check.plan.launches.back().role != plan::Launch::Role::Kernel) {
    check.plan.launches.pop_back();
    check.code.pop_back();
  }
  check.settings.disabled.emplace_back("summaries");
  check.largeFrom = kNever;
  const plan::Result every = check.prove();
  check.largeFrom = 0;
  const plan::Result one = check.prove();
  INFO(summaryOf(one), " against ", summaryOf(every));
  CHECK(one.verdict == every.verdict);
  return usedOneGroup(one);
}

TEST_CASE("one arbitrary group gives the verdict of all groups on the labelled cases") {
  driver::Compiler compiler;
  unsigned byOneGroup = 0;
  for (const char* folder : {"/tests/cases/barriers", "/tests/cases/atomics"}) {
    for (const std::string& path :
         findFiles(std::getenv("CLPROVE_SOURCE_DIR") + std::string(folder), ".cl")) {
      INFO(path);
      const std::string source = readFile(path);
      Check check(compiler, source, cli::findCheckLines(source).at(0).flags, path);
      const plan::Geometry& geometry = check.plan.launches[0].geometry;
      if (geometry.local != geometry.global) byOneGroup += agreesOnSafety(check) ? 1 : 0;
    }
  }
  CHECK(byOneGroup >= 20);
}

TEST_CASE(
    "one arbitrary group, and shares of the groups, agree with all groups on seeded kernels") {
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 80);
  driver::Compiler compiler;
  unsigned byOneGroup = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const TinyKernel kernel = tinyIndexingKernel(seed, "tiny");
    INFO("seed ", seed, "\n// check: ", kernel.flags, "\n", kernel.source);
    const auto resultOn = [&](unsigned cores) {
      Check check(compiler, kernel.source, kernel.flags + " --against tiny_ref");
      check.largeFrom = 0;
      check.cores = cores;
      return plan::encode(check.prove());
    };
    CHECK(resultOn(3) == resultOn(1));
    Check check(compiler, kernel.source, kernel.flags);
    byOneGroup += agreesOnSafety(check) ? 1 : 0;
  }
  CHECK(byOneGroup > count / 8);
}

TEST_CASE("a wrong result has the same timeline from its own group as from all") {
  driver::Compiler compiler;
  const auto agrees = [&](const std::string& body) {
    Check check(compiler,
                "kernel void k(global int* in, global int* out) { int i = get_global_id(0); " +
                    body +
                    "} void ref(global int* in, global int* out) {"
                    "  for (int i = 0; i < 16; i++) out[i] = in[i]; }",
                "--kernel k --global 16 --local 4 --buffer in=17 --buffer out=16 --against ref");
    check.largeFrom = kNever;
    const plan::Result every = check.prove();
    REQUIRE(summaryOf(every) == "refuted wrong-result");
    REQUIRE(every.findings[0].explanation.timelines.size() == 1);
    check.largeFrom = 0;
    check.settings.disabled.emplace_back("reverse-schedule");
    return plan::encode(check.prove()) == plan::encode(every);
  };
  CHECK(agrees("out[i] = in[i] + (i == 9);"));
  // What group 2 stores rests on the groups before it.
  CHECK(agrees("int t = atomic_inc(in + 16); out[i] = in[i] + (i == 9) * t;"));
}

TEST_CASE("a fault among a billion work-items is found and replayed in the groups that have it") {
  driver::Compiler compiler;
  const Check check(compiler,
                    "kernel void k(global int* a) { size_t i = get_global_id(0); a[i == 900000000 "
                    "? 5 : i] = i; }",
                    "--global 1073741824 --local 256 --buffer a=1073741824");
  const plan::Result result = check.prove();
  REQUIRE(summaryOf(result) == "refuted data-race");
  CHECK(result.findings[0].witness->groups == std::vector<std::uint64_t>{0, 900000000 / 256});
}

}  // namespace
}  // namespace clprove::testing
