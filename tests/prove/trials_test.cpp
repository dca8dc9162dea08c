#include "prove/refute/trials.hpp"

#include <doctest/doctest.h>

#include "prove/checks.hpp"

namespace clprove::testing {
namespace {

std::vector<explore::ReplayedFault> scout(const std::string& body) {
  driver::Compiler compiler;
  const Check check(compiler,
                    "kernel void k(global const float* in, global float* out, int n) {"
                    "  int i = get_global_id(0); " +
                        body +
                        "}"
                        "void ref(global const float* in, global float* out, int n) {"
                        "  for (int i = 0; i < n; i++) out[i] = in[i] / 10; }",
                    "--kernel k --global 32 --local 8 --buffer in=32 --buffer out=32 --arg n=0..32 "
                    "--against ref");
  const prove::Task task = check.task();
  explore::Session session(*check.plan.terms, check.settings, check.budget);
  return prove::scoutCases(task, prove::Cases(task, session), 0);
}

TEST_CASE("trials reach a fault that only the last case has") {
  const auto faults = scout("if (i < n) out[i + (n == 32)] = in[i] / 10;");
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].key.kind == plan::Kind::OutOfBounds);
}

TEST_CASE("trials do not take rounding for a wrong result") {
  CHECK(scout("if (i < n) out[i] = in[i] * 0.1f;").empty());
  CHECK(scout("if (i < n) out[i] = (in[i] + 1e6f) * 0.1f - 1e5f;").empty());
  CHECK(scout("if (i < n) out[i] = in[i] + 1e9f - 1e9f == in[i] ? in[i] / 10 : 0;").empty());
}

TEST_CASE("trials show a float result that is wrong by more than rounding") {
  const auto faults = scout("if (i < n) out[i] = in[i] * 0.11f;");
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].key.kind == plan::Kind::WrongResult);
}

}  // namespace
}  // namespace clprove::testing
