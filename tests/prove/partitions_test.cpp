// What a partition of a launch skips of the reference must never change a result.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "plan/json/forms.hpp"
#include "prove/checks.hpp"
#include "prove/ledger/cases.hpp"
#include "prove/methods/attempt.hpp"

namespace clprove::testing {
namespace {

constexpr const char* kFlags =
    "--kernel k --global 128 --local 16 --buffer in=128 --buffer out=128 --against ref";

/// `body` gives out[i] from x; y and z lie in other partitions.
std::string withReference(const std::string& body, bool isKernel = false) {
  return fmt::format(R"(
    kernel void k(global const int* in, global int* out) {{
      out[get_global_id(0)] = in[get_global_id(0)] * 3 + 1;
    }}
    {} void ref(global const int* in, global int* out) {{
      {} {{
        int x = in[i], y = in[(i + 56) % 128], z = in[(i + 72) % 128];
        {}
      }}
    }})",
                     isKernel ? "kernel" : "",
                     isKernel ? "int i = get_global_id(0);" : "for (int i = 0; i < 128; i++)",
                     body);
}

std::string summaryInPartitions(const std::string& source, const std::string& flags = {}) {
  driver::Compiler compiler;
  const auto resultOn = [&](unsigned cores) {
    Check check(compiler, source, kFlags + flags);
    check.largeFrom = 0;
    check.cores = cores;
    return check.prove();
  };
  const plan::Result whole = resultOn(1);
  for (const unsigned cores : {2, 4}) CHECK(plan::encode(resultOn(cores)) == plan::encode(whole));
  return summaryOf(whole);
}

TEST_CASE("two skipped values are not taken for one") {
  for (const char* body : {
           "out[i] = x * 3 + 1 + (y - z);",
           "out[i] = x * 3 + 1 + (y ^ z);",
           "out[i] = y == z ? x * 3 + 1 : 0;",
           "out[i] = x * 3 + 1; if (y < z) out[i] = 0;",
           "out[i] = x * 3 + 1; out[i] += in[y & 127] - in[z & 127];",
           "int t[2] = {y, z}; out[i] = x * 3 + 1 + ((char*)t)[0] - ((char*)t)[4];",
       }) {
    CAPTURE(body);
    CHECK(summaryInPartitions(withReference(body)) == "refuted wrong-result");
  }
  CHECK(summaryInPartitions(withReference("out[i] = x * 3 + 1 + work_group_broadcast(y, 0) - "
                                          "work_group_broadcast(z, 0);",
                                          true),
                            " --std CL2.0") == "refuted wrong-result");
}

TEST_CASE("a fault of the reference is found although its operands are skipped") {
  CHECK(summaryInPartitions(withReference("out[i] = 1 / (x ^ y); out[i] = x * 3 + 1;")) ==
        "refuted division-by-zero");
  CHECK(summaryInPartitions(withReference("int u; out[i] = x + y + u; out[i] = x * 3 + 1;")) ==
        "refuted uninitialized-read");
  CHECK(summaryInPartitions(withReference("out[i] = in[x == y ? 128 : 0]; out[i] = x * 3 + 1;")) ==
        "refuted out-of-bounds");
}

struct PartitionRun {
  bool isProof;
  std::size_t terms;
};

PartitionRun secondOfFour(const std::string& body, bool maySkip) {
  driver::Compiler compiler;
  const Check check(compiler, withReference(body), kFlags);
  const prove::Task task = check.task();
  explore::Session session(*check.plan.terms, check.settings, check.budget);
  explore::GroupPartition partition{.number = 1, .count = 4};
  const prove::Cases cases(task, session);
  explore::Case chosen = cases.at(0);
  chosen.partition = &partition;
  prove::Refinement refinement;
  refinement.precisions[check.code[1]].runsWhole = !maySkip;
  prove::Goals::Comparisons comparisons;
  const prove::Outcome outcome =
      prove::attempt({task, session, cases, 0}, chosen, refinement, {.comparisons = &comparisons});
  const bool isProof = outcome.discharge.duties == prove::kAllDuties;
  return {isProof, check.plan.terms->size()};
}

TEST_CASE("a partition builds little more than its own part of the reference") {
  const PartitionRun skipping = secondOfFour("out[i] = 1 + x + x + x;", true);
  CHECK(skipping.isProof);
  CHECK(2 * skipping.terms < secondOfFour("out[i] = 1 + x + x + x;", false).terms);
}

TEST_CASE("a partition goes back for the values that it turns out to need") {
  CHECK(secondOfFour("out[i] = (x * 3 + y + z) - y - z + 1;", true).isProof);
  CHECK(secondOfFour("if (y > 0) out[i] = 0; out[i] = x * 3 + 1;", true).isProof);
}

}  // namespace
}  // namespace clprove::testing
