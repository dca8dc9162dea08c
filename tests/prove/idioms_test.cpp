// Swizzles, counters and sums by float atomics, and their mutants: summaries alone for all sizes,
// against the exact run at small ones.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <map>

#include "prove/checks.hpp"
#include "prove/decompositions.hpp"
#include "support/error.hpp"

namespace clprove::testing {
namespace {

struct Idiom {
  const char* body;
  const char* reference;  ///< Empty for safety alone.
  const char* flags;
};

constexpr const char* kTileFlags = "--global 8*n --local 8 --buffer in=32*n --buffer out=32*n";
constexpr const char* kListFlags = "--global 'roundup(n,2)' --local 2 --buffer in=n --buffer out=n";
constexpr const char* kTransposed =
    "for (int b = 0; b < n; b++) for (int y = 0; y < 4; y++) for (int x = 0; x < 8; x++) "
    "out[b * 32 + x * 4 + y] = in[b * 32 + y * 8 + x];";

constexpr std::array kIdioms{
    Idiom{R"(for (int y = 0; y < 4; y += 1) t[y * 8 + (l ^ y * 2)] = in[h * 32 + y * 8 + l];
  SYNC;
  for (int i = l; i < 32; i += 8) out[h * 32 + i] = t[i % 4 * 8 + (i / 4 ^ i % 4 * 2)];)",
          kTransposed, kTileFlags},
    Idiom{R"(for (int i = l; i < 32; i += 8) t[i ^ (i >> 3 & 3)] = in[h * 32 + i];
  SYNC;
  for (int y = 0; y < 4; y += 1) { int i = y * 8 + l; out[h * 32 + l * 4 + y] = t[i ^ (i >> 3 & 3)]; })",
          kTransposed, kTileFlags},
    Idiom{"if (g < n && in[g] > 0) out[atomic_add(count + 0, 1) + 0] = in[g];", "", kListFlags},
    Idiom{R"(for (int i = g; i < n; i += 4) if (in[i] > 0) out[atomic_add(count + 1, 1)] = in[i];)",
          "", "--global 4 --local 2 --buffer in=n --buffer out=n"},
    Idiom{R"(if (g < n) {
    int some = in[g] > 0 ? 2 : 1, at = atomic_add(count, some + 0);
    for (int i = 0; i < some; i += 1) out[at + i] = in[g];
  })",
          "", "--global 'roundup(n,2)' --local 2 --buffer in=n --buffer out=2*n"},
    Idiom{
        R"(if (g < n) { int side = in[g] > 0; out[side * n + atomic_add(count + side, 1)] = in[g]; })",
        "", "--global 'roundup(n,2)' --local 2 --buffer in=n --buffer out=2*n"},
    Idiom{R"(t[l] = g < n ? in[g] : 0; SYNC;
  if (l == 0) ADD(out + 0, t[0] + t[1 + 0]);)",
          "for (int i = 0; i < n; i++) out[0] += in[i];", kListFlags},
    Idiom{R"(for (int i = g; i < n; i += 4) if (in[i] > 0) ADD(out + i % 2, in[i] * 2);)",
          "for (int i = 0; i < n; i++) if (in[i] > 0) out[i % 2] += in[i] * 2;",
          "--global 4 --local 2 --buffer in=n --buffer out=2"},
    Idiom{"if (g < n && key[g] != 0) atomic_add(count + 1, key[g + 0] + 0);",
          "for (int i = 0; i < n; i++) count[1] += key[i];", kListFlags},
    Idiom{R"(for (int y = 0; y < 4; y += 1) t[y * 8 + l] = 0;
  for (int i = 0; i < n; i += 1) t[(key[i] >> l & 3) * 8 + l] += 1;
  SYNC;
  out[h * 32 + l] = t[l * 4];)",
          "", kTileFlags},
};

std::optional<plan::Verdict> idiomVerdict(driver::Compiler& compiler, const Idiom& idiom,
                                          const std::string& body, const char* sizes,
                                          const std::vector<std::string_view>& methods) try {
  const std::string source = fmt::format(R"(#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define ADD(cell, x) atomic_fetch_add_explicit((global atomic_float*)(cell), x, memory_order_relaxed)
kernel void k(global const float* in, global float* out, global const int* key, global int* count,
              int n) {{
  local float t[32];
  int l = get_local_id(0), g = get_global_id(0), h = get_group_id(0);
  {}
}}
void ref(global const float* in, global float* out, global const int* key, global int* count,
         int n) {{ {} }})",
                                         body, idiom.reference);
  Check check(
      compiler, source,
      fmt::format(
          "--kernel k --std CL2.0 -cl-uniform-work-group-size --arg count=0,0 --buffer key=n "
          "--arg n={} {} {}",
          sizes, idiom.flags, *idiom.reference != 0 ? "--against ref" : ""));
  keepOnly(check, methods);
  check.settings.disabled.emplace_back("non-finite");
  const Fuel fuel(check.budget, 1 << 21);
  return check.prove().verdict;
} catch (const BuildError&) {
  return std::nullopt;
}

TEST_CASE("summaries prove swizzles, counters and float atomics, and no mutant with a fault") {
  using enum plan::Verdict;
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 6 * kIdioms.size());
  for (const Idiom& idiom : kIdioms) {
    driver::Compiler compiler;
    INFO(std::string(idiom.body));
    CHECK(idiomVerdict(compiler, idiom, idiom.body, "1..30000", {"summaries"}) == Proved);
  }
  std::map<plan::Verdict, std::uint64_t> verdicts;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    driver::Compiler compiler;
    const Idiom& idiom = kIdioms[seed % kIdioms.size()];
    const std::string mutant = mutantOf(std::string("// body\n") + idiom.body, seed);
    INFO("seed ", seed, mutant);
    const auto verdict = idiomVerdict(compiler, idiom, mutant, "1..30000", {"summaries"});
    if (verdict) ++verdicts[*verdict];
    if (verdict == Proved)
      CHECK(idiomVerdict(compiler, idiom, mutant, "1..6", {"every-group", "trials"}) != Refuted);
  }
  MESSAGE("of ", count, ": ", verdicts[Proved], " proved, ", verdicts[Refuted], " refuted");
  CHECK(verdicts[Refuted] > count / 3);
}

TEST_CASE("a proof says that floats are finite even where only the reference reads them") {
  driver::Compiler compiler;
  const std::string source =
      "typedef struct { float f; char c[4]; } S;"
      "kernel void k(global const S* in, global int* out, int n) {"
      "  if (get_global_id(0) < n) out[get_global_id(0)] = 1; }"
      "void r(global const S* in, global int* out, int n) {"
      "  for (int i = 0; i < n; i++) out[i] = in[i].f < 0 || in[i].f >= 0; }";
  for (const std::string sizes : {"4", "1..100000"}) {
    INFO("n=", sizes);
    const plan::Result result =
        Check(compiler, source,
              "--kernel k --against r --global n --local 1 --buffer in=n --buffer out=n --arg n=" +
                  sizes)
            .prove();
    REQUIRE(summaryOf(result) == "proved");
    CHECK(std::ranges::any_of(result.assumptions, [](const std::string& text) {
      return text.find("finite inputs") != std::string::npos;
    }));
  }
}

}  // namespace
}  // namespace clprove::testing
