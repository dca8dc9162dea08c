#include "driver/device_check.hpp"

#include <doctest/doctest.h>

using namespace clprove;
using plan::Verdict;
using Status = plan::DeviceCheck::Status;

namespace {

plan::Result afterDevice(const std::vector<Status>& statuses) {
  std::vector<device::Outcome> outcomes;
  for (const Status status : statuses) {
    device::Outcome& outcome = outcomes.emplace_back();
    outcome.check = {status, "device", 3};
    if (status == Status::Mismatched) outcome.findings = {{.kind = plan::Kind::DeviceMismatch}};
  }
  plan::Result result{.verdict = Verdict::Proved};
  driver::applyOutcomes(result, outcomes);
  return result;
}

}  // namespace

TEST_CASE("matching cases are added up, and skips are listed beside them") {
  const plan::Result result = afterDevice({Status::Matched, Status::Skipped, Status::Matched});
  CHECK(result.verdict == Verdict::Proved);
  REQUIRE(result.deviceChecks.size() == 2);
  CHECK(result.deviceChecks[0].runs == 6);
  CHECK(result.deviceChecks[1].status == Status::Skipped);
}

TEST_CASE("a mismatch refutes a proof, and is reported once") {
  const plan::Result result =
      afterDevice({Status::Matched, Status::Mismatched, Status::Mismatched});
  CHECK(result.verdict == Verdict::Refuted);
  CHECK(result.findings.size() == 1);
}

TEST_CASE("a device that failed or ran nothing is no pass") {
  CHECK(afterDevice({Status::Matched, Status::Failed}).verdict == Verdict::Error);
  CHECK(afterDevice({Status::Skipped}).verdict == Verdict::Unknown);
  CHECK(afterDevice({}).verdict == Verdict::Unknown);
}
