// Register-tiled products and their mutants: summaries alone against the exact run alone.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <map>

#include "prove/checks.hpp"
#include "prove/decompositions.hpp"
#include "support/error.hpp"

namespace clprove::testing {
namespace {

/// Groups of four work-items make blocks of 4 x 4, in steps of 2. Each has a loop of 70 steps, too
/// long to be unrolled.
constexpr const char* kTiledFlags =
    "--kernel k --global 8,2 --local 4,1 --arg n=140 --buffer a=8*n --buffer b=8*n --buffer c=64 "
    "--against ref";

constexpr const char* kTiledReference = R"(
void ref(global const float* a, global const float* b, global float* c, int n) {
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * 8 + j];
      c[i * 8 + j] += sum;
    }
})";

/// These fill the tiles at `to` with the step at `k`.
constexpr std::array kFetches{
    R"(float2 v = vload2(0, a + t * n + k);
  to[t] = v.x; to[t + 5] = v.y;
  vstore2(vload2(0, b + (k + t / 2) * 8 + t % 2 * 2), 0, to + 10 + t * 2);)",
    R"(to[t] = a[t * n + k]; to[t + 5] = a[t * n + k + 1];
  to[t + 10] = b[k * 8 + t]; to[t + 14] = b[k * 8 + t + 8];)"};

constexpr std::array kPipelines{
    R"(for (int k = 0; k < n; k += 2) {
    fetch(tiles, a, b, n, k); SYNC; multiply(tiles, s); SYNC;
  })",
    R"(fetch(tiles, a, b, n, 0); SYNC;
  for (int k = 0, side = 0; k < n; k += 2, side ^= 1) {
    if (k + 2 < n) fetch(tiles + (1 - side) * 18, a, b, n, k + 2);
    multiply(tiles + side * 18, s); SYNC;
  })",
    R"(fetch(tiles, a, b, n, 0); SYNC;
  int k = 0, now = 0, next = 18;
  do {
    k += 2;
    multiply(tiles + now, s);
    if (k < n) { fetch(tiles + next, a, b, n, k); SYNC; int old = now; now = next; next = old; }
  } while (k < n);)"};

constexpr std::array kEpilogues{
    R"(for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) c[(t / 2 * 2 + i) * 8 + t % 2 + j * 2] += s[i * 2 + j];)",
    R"(for (int i = 0; i < 4; i++) {
    int at = (t / 2 * 2 + i / 2) * 8 + t % 2 + i % 2 * 2;
    if (at < 28) c[at] += s[i];
  })"};

constexpr std::size_t kTiledKinds = kFetches.size() * kPipelines.size() * kEpilogues.size();

std::string tiledKernel(std::size_t kind) {
  return fmt::format(R"(// body
void fetch(local float* to, global const float* a, global const float* b, int n, int k) {{
  int t = get_local_id(0);
  {}
}}
void multiply(local const float* from, float* s) {{
  int t = get_local_id(0);
  for (int k = 0; k < 2; k++)
    for (int i = 0; i < 4; i++)
      s[i] += from[k * 5 + t / 2 * 2 + i / 2] * from[10 + k * 4 + t % 2 + i % 2 * 2];
}}
kernel void k(global const float* a, global const float* b, global float* c, int n) {{
  local float tiles[36];
  int t = get_local_id(0), top = get_group_id(1) * 4, left = get_group_id(0) * 4;
  a += top * n; b += left; c += top * 8 + left;
  float s[4] = {{0}};
  {}
  {}
}})",
                     kFetches[kind % kFetches.size()],
                     kPipelines[kind / kFetches.size() % kPipelines.size()],
                     kEpilogues[kind / kFetches.size() / kPipelines.size()]);
}

std::optional<plan::Verdict> tiledVerdict(driver::Compiler& compiler, const std::string& kernel,
                                          const std::vector<std::string_view>& methods) try {
  Check check(compiler, "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n" + kernel + kTiledReference,
              kTiledFlags);
  keepOnly(check, methods);
  check.settings.disabled.insert(check.settings.disabled.end(), {"cross-check", "non-finite"});
  const Fuel fuel(check.budget, 1 << 21);
  return check.prove().verdict;
} catch (const BuildError&) {
  return std::nullopt;
}

TEST_CASE("summaries prove tiled products, and no mutant that the exact run refutes") {
  using enum plan::Verdict;
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 2 * kTiledKinds);
  for (std::size_t kind = 0; kind < kTiledKinds; ++kind) {
    driver::Compiler compiler;
    INFO(tiledKernel(kind));
    CHECK(tiledVerdict(compiler, tiledKernel(kind), {"summaries"}) == Proved);
  }
  std::map<plan::Verdict, std::uint64_t> verdicts;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    driver::Compiler compiler;
    const std::string mutant = mutantOf(tiledKernel(seed % kTiledKinds), seed);
    INFO("seed ", seed, mutant);
    const std::optional<plan::Verdict> verdict = tiledVerdict(compiler, mutant, {"summaries"});
    if (verdict) ++verdicts[*verdict];
    if (verdict == Proved) CHECK(tiledVerdict(compiler, mutant, {"every-group"}) == Proved);
  }
  MESSAGE("of ", count, ": ", verdicts[Proved], " proved, ", verdicts[Refuted], " refuted");
  CHECK(verdicts[Refuted] > count / 2);
}

TEST_CASE("the arithmetic ends on equations whose solving goes round in a circle") {
  driver::Compiler compiler;
  std::string kernel = tiledKernel(kTiledKinds - 1);
  const std::string index = "a[t * n + k + 1]";
  kernel.replace(kernel.find(index), index.size(), "a[t + n + k + 1]");
  CHECK(tiledVerdict(compiler, kernel, {"summaries"}) != plan::Verdict::Proved);
}

}  // namespace
}  // namespace clprove::testing
