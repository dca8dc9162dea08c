// The reduced methods against the search of every interleaving, on seeded tiny kernels.
#include <doctest/doctest.h>

#include <random>

#include "explore/execution.hpp"
#include "prove/checks.hpp"
#include "prove/protocol_kernels.hpp"

namespace clprove::testing {
namespace {

using term::Term;

/// The final cells of all buffers, for one input.
using Outcomes = std::set<std::vector<std::uint64_t>>;

enum class Method { Cheapest, ReducedSearch, SymmetricSearch, EveryInterleaving };

std::vector<Term> cellsOf(explore::Context& context, explore::World& world) {
  std::vector<Term> cells;
  for (explore::Storage& buffer : world.buffers) {
    for (std::uint64_t offset = 0; offset < buffer.backing().size; offset += 4) {
      cells.push_back(context.term(buffer.read({offset}, term::kI32, term::kTrue), term::kI32));
    }
  }
  return cells;
}

/// Whether the symbolic cells can be `outcome` on this input, in the order that was left open.
bool admits(explore::Context& context, const std::vector<Term>& cells,
            const term::Assignment& input, const std::vector<std::uint64_t>& outcome) {
  term::Store& terms = context.terms;
  Term condition = context.path;
  for (const auto& [cell, bits] : input.cells) {
    condition = terms.both(condition, terms.eq(terms.input(cell.first, cell.second),
                                               terms.constant(term::kI32, bits)));
  }
  for (std::size_t at = 0; at < cells.size(); ++at) {
    condition = terms.both(condition, terms.eq(cells[at], terms.constant(term::kI32, outcome[at])));
  }
  return context.mayHold(condition, solver::Effort::Full);
}

/// The outcomes that a method finds. If it leaves the order open, those of `known` that it admits.
Outcomes outcomesOf(const Check& check, Method method, const term::Assignment& input,
                    const Outcomes& known = {}) {
  plan::Settings settings;
  settings.allSchedules = method == Method::EveryInterleaving;
  explore::Session session(*check.plan.terms, settings, check.budget);
  explore::Precisions precisions;
  explore::Precision& precision = precisions[check.code[0]];
  precision.search =
      method == Method::ReducedSearch || session.codeOf(*check.code[0]).facts.synchronises;
  precision.isAbstract = method == Method::SymmetricSearch;
  precision.search |= precision.isAbstract;
  explore::Case chosen;
  for (const plan::Launch& launch : check.plan.launches)
    chosen.dispatch.localSizes.push_back(launch.geometry.local.value_or(plan::Extent{1, 1, 1}));
  return explore::untilSettled(precisions, [&] {
    Outcomes outcomes;
    plan::Coverage coverage;
    explore::Context context(session, nullptr, nullptr);
    explore::Execution(context, check.plan, check.code, chosen, precisions, coverage)
        .run([&](explore::World& world) {
          const std::vector<Term> cells = cellsOf(context, world);
          term::Evaluator evaluate(context.terms, input);
          if (precision.isAbstract || (!context.isSearching && !precision.unordered.empty())) {
            for (const auto& outcome : known) {
              if (admits(context, cells, input, outcome)) outcomes.insert(outcome);
            }
          } else if (evaluate(context.path) != 0) {
            std::vector<std::uint64_t> values(cells.size());
            std::transform(cells.begin(), cells.end(), values.begin(), std::ref(evaluate));
            outcomes.insert(values);
          }
          return true;
        });
    return outcomes;
  });
}

/// The usual result, which must have the verdict of the exhaustive search.
plan::Result proveBothWays(Check& check) {
  plan::Result reduced = check.prove();
  check.settings.allSchedules = true;
  plan::Result exhaustive = check.prove();
  INFO(summaryOf(reduced), " against ", summaryOf(exhaustive));
  if (restsOnWeakMeeting(exhaustive)) return exhaustive;
  CHECK(exhaustive.verdict != plan::Verdict::Unknown);
  CHECK(reduced.verdict == exhaustive.verdict);
  return reduced;
}

void checkAgainstAllSchedules(TinyKernel (*generate)(std::uint64_t, const std::string&),
                              std::uint64_t usualCount) {
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", usualCount);
  driver::Compiler compiler;
  unsigned proved = 0;
  unsigned severalOutcomes = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const TinyKernel kernel = generate(seed, "tiny");
    INFO("seed ", seed, "\n// check: ", kernel.flags, "\n", kernel.source);
    Check check(compiler, kernel.source, kernel.flags);
    const plan::Verdict verdict = proveBothWays(check).verdict;
    // Another method may have found the fault first.
    for (const std::string_view search : {"schedule-search", "symmetric-search"}) {
      if (verdict != plan::Verdict::Refuted) break;
      Check alone(compiler, kernel.source, kernel.flags);
      keepOnly(alone, {search});
      CHECK(alone.prove().verdict != plan::Verdict::Proved);
    }
    if (verdict != plan::Verdict::Proved) continue;

    ++proved;
    std::mt19937_64 random(seed);
    term::Assignment input;
    for (std::uint64_t cell = 0; cell < 4; ++cell)
      input.cells[{check.plan.buffers[0].contents, cell}] = random() % 3;
    const Outcomes all = outcomesOf(check, Method::EveryInterleaving, input);
    CHECK(!all.empty());
    CHECK(outcomesOf(check, Method::ReducedSearch, input) == all);
    CHECK(outcomesOf(check, Method::SymmetricSearch, input, all) == all);
    CHECK(outcomesOf(check, Method::Cheapest, input, all) == all);
    severalOutcomes += all.size() > 1 ? 1 : 0;
  }
  MESSAGE(proved, " of ", count, " proved, ", severalOutcomes, " with several outcomes");
  CHECK(proved > count / 6);
  CHECK(proved < count);
  CHECK(severalOutcomes > 0);
}

TEST_CASE("reduced and exhaustive exploration agree on verdicts and outcomes") {
  checkAgainstAllSchedules(tinyConcurrentKernel, 120);
}

TEST_CASE("they agree under weak orders, scopes and fences") {
  checkAgainstAllSchedules(tinyLitmusKernel, 80);
}

TEST_CASE("they agree on the locks and hand-overs of several groups") {
  checkAgainstAllSchedules(tinyProtocolKernel, 60);
}

TEST_CASE("they agree on barriers and locks that are used twice") {
  checkAgainstAllSchedules(tinyTwoRoundKernel, 50);
}

TEST_CASE("they agree on two sets of groups that are alike") {
  checkAgainstAllSchedules(tinyTwoSetKernel, 30);
}

TEST_CASE("they agree on hand-overs that a third party disturbs") {
  checkAgainstAllSchedules(tinyRelayKernel, 80);
}

TEST_CASE("they agree on groups that wait together") {
  checkAgainstAllSchedules(tinyGroupWaitKernel, 50);
}

TEST_CASE("the laws of atomics rule out no fault that an interleaving has") {
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 100);
  driver::Compiler compiler;
  unsigned provedInOpenOrder = 0;
  unsigned refuted = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const TinyKernel kernel = tinyClaimingKernel(seed, "tiny");
    INFO("seed ", seed, "\n// check: ", kernel.flags, "\n", kernel.source);
    Check check(compiler, kernel.source, kernel.flags);
    const plan::Result reduced = proveBothWays(check);
    refuted += reduced.verdict == plan::Verdict::Refuted ? 1 : 0;
    for (const std::string& argument : reduced.coverage.arguments)
      provedInOpenOrder += argument.starts_with("symbolic order") ? 1 : 0;
  }
  MESSAGE(provedInOpenOrder, " of ", count, " proved with the order open, ", refuted, " refuted");
  CHECK(provedInOpenOrder > count / 10);
  CHECK(refuted > count / 10);
}

TEST_CASE("the exhaustive search leaves out no interleaving of independent accesses") {
  driver::Compiler compiler;
  const Check check(compiler, "kernel void k(global int* a) { a[get_global_id(0)] += 1; }",
                    "--global 3 --local 3 --buffer a=3 --schedules all");
  // Each of three work-items is before its read, before its write, or done.
  CHECK(check.prove().coverage.states == 3 * 3 * 3);
}

TEST_CASE("a proof says when it rests on fairness or leaves out load buffering") {
  driver::Compiler compiler;
  const auto assumes = [&](const std::string& body, const std::string& word) {
    const plan::Result result =
        Check(
            compiler,
            "kernel void k(global int* c, global int* o) { int g = get_global_id(0); " + body + "}",
            "--global 2 --local 1 --buffer c=2 --buffer o=2 --arg c=0 --ensure 'o[0] + o[1] > 0'")
            .prove();
    REQUIRE(summaryOf(result) == "proved");
    return std::any_of(
        result.assumptions.begin(), result.assumptions.end(),
        [&](const std::string& text) { return text.find(word) != std::string::npos; });
  };
  const std::string waits = "if (g) atomic_inc(c); while (atomic_or(c, 0) == 0) {} o[g] = 1;";
  const std::string crosses = "o[g] = !atomic_or(&c[1 - g], 0); atomic_xchg(&c[g], 1);";
  CHECK(assumes(waits, "fair"));
  CHECK(!assumes(waits, "load buffering"));
  CHECK(assumes(crosses, "load buffering"));
  CHECK(!assumes(crosses, "fair"));
}

TEST_CASE("a search that runs out says for how many groups it has proved safety") {
  driver::Compiler compiler;
  // Each order of the groups leaves another value, and their ids decide whether they take part.
  Check check(compiler,
              "kernel void k(global atomic_uint* x, global uint* o) { uint g = get_group_id(0);"
              "  while (atomic_exchange(x, 1)) {} *o = *o * 3 + g;"
              "  if (g % 2) atomic_store(x + 1, g);  atomic_store(x, 0); }",
              "--std CL2.0 --global 64 --local 1 --arg x=0,0 --buffer o=1");
  const Fuel fuel(check.budget, 1 << 24);
  const plan::Result result = check.prove();
  REQUIRE(summaryOf(result) == "unknown limit");
  const std::string& note = result.findings.front().notes.back();
  const std::string start = "safety is proved for a launch of ";
  REQUIRE(note.starts_with(start));
  CHECK(std::stoi(note.substr(start.size())) >= 4);
  CHECK(std::stoi(note.substr(start.size())) < 64);
}

}  // namespace
}  // namespace clprove::testing
