#include <doctest/doctest.h>

#include "prove/checks.hpp"

namespace clprove::testing {
namespace {

std::string scout(const std::string& body) {
  driver::Compiler compiler;
  Check check(compiler,
              "kernel void k(global const float* in, global float* out, int n) {"
              "  int i = get_global_id(0); " +
                  body +
                  "}"
                  "void ref(global const float* in, global float* out, int n) {"
                  "  for (int i = 0; i < n; i++) out[i] = in[i] / 10; }",
              "--kernel k --global 32 --local 8 --buffer in=32 --buffer out=32 --arg n=0..32 "
              "--against ref");
  check.settings.disabled = {"every-group", "schedule-search", "summaries"};
  return summaryOf(check.prove());
}

TEST_CASE("trials reach a fault that only the last case has") {
  CHECK(scout("if (i < n) out[i + (n == 32)] = in[i] / 10;") == "refuted out-of-bounds");
}

TEST_CASE("trials do not take rounding for a wrong result") {
  for (const char* body :
       {"if (i < n) out[i] = in[i] * 0.1f;", "if (i < n) out[i] = (in[i] + 1e6f) * 0.1f - 1e5f;",
        "if (i < n) out[i] = in[i] + 1e9f - 1e9f == in[i] ? in[i] / 10 : 0;"})
    CHECK(scout(body) == "unknown limit");
}

TEST_CASE("trials show a float result that is wrong by more than rounding") {
  CHECK(scout("if (i < n) out[i] = in[i] * 0.11f;") == "refuted wrong-result");
}

}  // namespace
}  // namespace clprove::testing
