#include "device/protocol.hpp"

#include "plan/json/forms.hpp"

namespace clprove::device {

using plan::Archive;

// These are found by argument-dependent lookup, so they cannot be in an unnamed namespace.

static void describe(const Archive& archive, Request& request) {
  archive.header("clprove-runner-request", 1);
  archive.field("device", request.device)
      .field("timeout", request.timeoutSeconds)
      .field("files", request.files);
}

static void describe(const Archive& archive, Description& device) {
  archive.field("name", device.name)
      .field("platform", device.platform)
      .field("type", device.type)
      .field("version", device.version)
      .field("doubles", device.hasDoubles)
      .field("maxGroupSize", device.maxGroupSize)
      .field("language", device.language);
}

static void describe(const Archive& archive, Outcome& outcome) {
  constexpr std::array<std::string_view, 4> kStatuses{"matched", "mismatched", "skipped", "failed"};
  archive.member("status").enumerator(outcome.check.status, kStatuses);
  archive.field("device", outcome.check.device)
      .field("runs", outcome.check.runs)
      .field("detail", outcome.check.detail)
      .field("findings", outcome.findings)
      .field("lacksCuda", outcome.lacksCuda);
}

std::string encodeMessage(const Request& request) { return plan::encode(request); }
std::string encodeMessage(const std::vector<Description>& devices) { return plan::encode(devices); }
std::string encodeMessage(const Outcome& outcome) { return plan::encode(outcome); }

Request decodeRequest(std::string_view text) { return plan::decode<Request>(text); }
std::vector<Description> decodeDevices(std::string_view text) {
  return plan::decode<std::vector<Description>>(text);
}
Outcome decodeOutcome(std::string_view text) { return plan::decode<Outcome>(text); }

}  // namespace clprove::device
