#include "plan/json/forms.hpp"
#include "plan/json/terms.hpp"
#include "plan/names.hpp"

namespace clprove::plan {

constexpr Names<Witness::Grain::Accesses> kGrainNames{"none", "atomics", "accesses"};
constexpr Names<Witness::Floats::NonFinite> kFloatsNames{"as-claimed", "spoiled", "non-finite"};

void describe(const Archive& archive, Kind& kind) { archive.enumerator(kind, kKindNames); }

static void describe(const Archive& archive, Turn& turn) {
  auto& [launch, workItem, age, fails] = turn;
  archive.field("launch", launch).field("workItem", workItem);
  if (archive.isAtLeast(4)) archive.field("age", age).field("fails", fails);
}

static void describe(const Archive& archive, UnscheduledObject& unscheduled) {
  auto& [launch, object] = unscheduled;
  archive.field("launch", launch).field("object", object);
}

void describe(const Archive& archive, Witness& witness) {
  auto& [inputs, dispatch, grain, schedule, reversed, groups, delaysAtomics, choices, floats,
         leaders, unscheduled] = witness;
  archive.field("inputs", inputs).field("dispatch", dispatch);
  archive.member("grain").enumerator(grain, kGrainNames);
  archive.field("schedule", schedule).field("reversed", reversed).field("groups", groups);
  if (!archive.isAtLeast(2)) return;
  archive.field("delaysAtomics", delaysAtomics).field("choices", choices).field("leaders", leaders);
  archive.member("floats").enumerator(floats, kFloatsNames);
  if (archive.isAtLeast(4)) archive.field("unscheduled", unscheduled);
}

static void describe(const Archive& archive, Call& call) {
  auto& [function, location] = call;
  archive.field("function", function).field("location", location);
}

static void describe(const Archive& archive, Label& label) {
  auto& [site, text] = label;
  auto& [location, calls] = site;
  archive.field("location", location).field("calls", calls).field("text", text);
}

void describe(const Archive& archive, Finding& finding) {
  auto& [kind, severity, message, labels, notes, help, inReference, witness, explanation,
         counterexample] = finding;
  archive.member("severity").enumerator(severity, kSeverityNames);
  archive.field("kind", kind).field("message", message).field("labels", labels);
  archive.field("notes", notes).field("help", help).field("inReference", inReference);
  archive.field("witness", witness).field("explanation", explanation);
  archive.field("counterexample", counterexample);
}

static void describe(const Archive& archive, Coverage& coverage) {
  auto& [cases, schedules, states, arguments, claims, claimsByZ3] = coverage;
  archive.field("cases", cases).field("schedules", schedules).field("states", states);
  archive.field("arguments", arguments).field("claims", claims).field("claimsByZ3", claimsByZ3);
}

static void describe(const Archive& archive, DeviceCheck& check) {
  auto& [status, device, runs, detail] = check;
  archive.member("status").enumerator(status, kDeviceStatusNames);
  archive.field("device", device).field("runs", runs).field("detail", detail);
}

void describe(const Archive& archive, Result& result) {
  auto& [name, verdict, error, assumptions, findings, coverage, errorBound, deviceChecks, sources,
         standIns, seconds, cached, stats, checkLine] = result;
  archive.member("verdict").enumerator(verdict, kVerdictNames);
  archive.field("name", name).field("error", error).field("assumptions", assumptions);
  archive.field("findings", findings).field("coverage", coverage).field("errorBound", errorBound);
  archive.field("deviceChecks", deviceChecks).field("sources", sources).field("standIns", standIns);
  archive.field("seconds", seconds).field("cached", cached).field("checkLine", checkLine);
  archive.member("stats").list(stats, [](const Archive& row, Usage& usage) {
    row.member("level").enumerator(usage.level, kLevelNames);
    row.field("name", usage.name).field("calls", usage.calls).field("successes", usage.successes);
    row.field("work", usage.work).field("seconds", usage.seconds);
  });
}

}  // namespace clprove::plan
