#include "samples.hpp"

#include <cstdlib>

#include "support/error.hpp"

namespace clprove::test {

using Action = plan::Timeline::Step::Action;

const std::string kHostile =
    std::string("</script><!--<script><img src=x onerror=alert(1)>]]>&amp;\"'\\{0}[a](b)") +
    "\x1b[2J\x07\r" + std::string(1, '\0') + "\xff\xc0\x80\xef\xbf\xbf\xe2\x80\xae\xc2\x9b end";

plan::Result provedResult(const std::string& name) {
  plan::Result result;
  result.name = name;
  result.verdict = plan::Verdict::Proved;
  result.assumptions = {"integers wrap"};
  result.coverage = {1, 1, 0, {"barriers order all accesses"}, 16, 16};
  result.deviceChecks = {{plan::DeviceCheck::Status::Matched, "cpu", 3, ""}};
  return result;
}

plan::Result raceResult() {
  const SourceLocation write{"sum.cl", 3, 10};
  const SourceLocation read{"sum.cl", 4, 24};
  plan::Finding race;
  race.kind = plan::Kind::DataRace;
  race.message = "data race on tmp[1] in local memory";
  race.labels = {{{read, {}}, "work-item 0 reads here"}, {{write, {}}, "work-item 1 writes here"}};
  race.notes = {"both are in group 0, with no barrier between them"};
  race.help = "a barrier would order them";
  race.counterexample = "{}";
  race.explanation.inputs = {{"in[1]", "5"}};
  race.explanation.outcomes = {{"work-item 0 first", {{"out[0]", "0"}}},
                               {"work-item 1 first", {{"out[0]", "5"}}}};
  plan::Timeline timeline{"work-item 0 first",
                          {{"work-item 0", "group 0"}, {"work-item 1", "group 0"}},
                          {{"tmp[1]", "?"}},
                          {{Action::Barrier, 0, {}, "", {"sum.cl", 2, 3}},
                           {Action::Read, 0, 0, "?", read, true},
                           {Action::Write, 1, 0, "5", write, true}},
                          2};
  race.explanation.timelines = {timeline, timeline};
  race.explanation.timelines[1].title = "work-item 1 first";
  race.explanation.timelines[1].steps = {timeline.steps[2], {Action::Read, 0, 0, "5", read, true}};

  plan::Result result;
  result.name = "sum";
  result.verdict = plan::Verdict::Refuted;
  result.findings = {race};
  result.sources = {{"sum.cl",
                     "kernel void sum(global int *in, local int *tmp) {\r\n"
                     "  barrier(CLK_LOCAL_MEM_FENCE);\r\n"
                     "  tmp[l] = in[get_global_id(0)];\r\n"
                     "  if (l < s) tmp[l] += tmp[l + s];\r\n"
                     "}"}};
  return result;
}

plan::Result hostileResult() {
  const std::string& text = kHostile;
  const SourceLocation where{text, 1, 3};
  plan::Finding finding;
  finding.kind = plan::Kind::WrongResult;
  finding.message = finding.help = finding.counterexample = text;
  finding.labels = {{{where, {{text, where}}}, text}, {{{text, 99, 1}, {}}, text}};
  finding.notes = {text};
  finding.witness = plan::Witness{.grain = plan::Witness::Grain::Atomics, .schedule = {{0, 1}}};
  finding.explanation = {
      {{text, text}},
      {{text, text, text}},
      {{text, {{text, text}}, {{text, text}}, {{Action::Write, 0, 0, text, where, true}}, 1}},
      {{text, {{text, text}}}, {text, {{text, text}}}},
      plan::SumTree{text, {{"", text}, {text, text, plan::SumTree::Mark::Extra, 0}}}};

  plan::Result result;
  result.name = "../" + text;
  result.error = text;
  result.verdict = plan::Verdict::Refuted;
  result.assumptions = result.coverage.arguments = {text};
  result.findings = {finding};
  result.deviceChecks = {{plan::DeviceCheck::Status::Failed, text, 0, text}};
  result.sources = {{text, text}};
  return result;
}

std::string sourcePath(const std::string& relative) {
  const char* root = std::getenv("CLPROVE_SOURCE_DIR");
  if (root == nullptr) throw Error("CLPROVE_SOURCE_DIR is not set");
  return std::string(root) + "/" + relative;
}

}  // namespace clprove::test
