#include "prove/ledger/ledger.hpp"

#include <doctest/doctest.h>

#include "contains.hpp"
#include "prove/checks.hpp"
#include "prove/refute/cross_check.hpp"

namespace clprove::testing {
namespace {

using prove::Discharge;
using prove::Inputs;
using prove::kAllDuties;

const Discharge kEverything{.duties = kAllDuties, .inputs = Inputs::Some};

/// Two cases, with a claim; the kernel is wrong where in[0] is small.
struct Books {
  driver::Compiler compiler;
  Check check{
      compiler,
      "kernel void k(global int* in, global int* out, int n) { out[n] = 9 / (in[0] > 999); }",
      "--global 1 --buffer in=1 --buffer out=2 --arg n=0..1 --ensure 'out[n] < 10'"};
  prove::Task task = check.task();
  explore::Session session{*check.plan.terms, check.settings, check.budget};
  prove::Cases cases{task, session};
  prove::Ledger ledger{task};

  Books() {
    REQUIRE(cases.count() == 2);
    ledger.open(cases);
  }
  [[nodiscard]] std::string verdict(std::vector<plan::Finding> faults = {}) const {
    return summaryOf(ledger.close(std::move(faults), {{.kind = plan::Kind::Limit}}));
  }
};

TEST_CASE_FIXTURE(Books, "a proof needs every case, each once") {
  CHECK(verdict() == "unknown limit");
  ledger.enter(0, kAllDuties, kEverything);
  ledger.enter(0, kAllDuties, kEverything);
  CHECK(verdict() == "unknown limit");
  ledger.enter(1, kAllDuties, kEverything);
  CHECK(verdict() == "proved");
  CHECK(verdict({{.kind = plan::Kind::DataRace, .severity = plan::Severity::Error}}) ==
        "refuted data-race");
}

TEST_CASE_FIXTURE(Books, "the ledger takes no more than a method covers and one run shows") {
  ledger.enter(prove::kWholePlan, kAllDuties, {});
  ledger.enter(prove::kWholePlan, kAllDuties, {.duties = kAllDuties});
  ledger.enter(prove::kWholePlan, 0, kEverything);
  ledger.enter(prove::kWholePlan, prove::kSafety | prove::kTermination, kEverything);
  ledger.enter(prove::kWholePlan, prove::kClaims, kEverything);
  CHECK(verdict() == "unknown limit");
  ledger.enter(prove::kWholePlan, kAllDuties, kEverything);
  CHECK(verdict() == "proved");
}

TEST_CASE_FIXTURE(Books, "a case may have no input, but not all of them") {
  ledger.enter(0, kAllDuties, {.inputs = Inputs::None});
  SUBCASE("one has") {
    ledger.enter(1, kAllDuties, kEverything);
    CHECK(verdict() == "proved");
  }
  SUBCASE("none has") {
    ledger.enter(1, kAllDuties, {.inputs = Inputs::None});
    CHECK_THROWS_WITH(static_cast<void>(verdict()), doctest::Contains("meets the assumptions"));
  }
}

TEST_CASE_FIXTURE(Books, "the cross-check breaks a wrong proof") {
  ledger.enter(prove::kWholePlan, kAllDuties, kEverything);
  check.settings.disabled.clear();
  prove::Findings findings(task, session);
  prove::crossCheck({task, session, cases, prove::kWholePlan}, {}, 0, findings);
  const plan::Result result = ledger.close(findings.take(), {});
  REQUIRE(summaryOf(result) == "refuted division-by-zero");
  CHECK(result.findings[0].notes.back() == doctest::Contains("please report it"));
}

}  // namespace
}  // namespace clprove::testing
