#include "plan/json/forms.hpp"

#include <doctest/doctest.h>

#include "plan/json/terms.hpp"
#include "sample.hpp"
#include "term/evaluate.hpp"

using namespace clprove;

TEST_CASE("every kind has a name that leads back to it") {
  for (unsigned i = 0; i <= static_cast<unsigned>(plan::Kind::Limit); ++i) {
    const auto kind = static_cast<plan::Kind>(i);
    CHECK(plan::parseKind(name(kind)) == kind);
  }
  CHECK(name(plan::Kind::UninitializedRead) == "uninitialized-read");
  CHECK(name(plan::Kind::DeviceMismatch) == "device-mismatch");
  CHECK(!plan::parseKind("race"));
}

TEST_CASE("verdicts have the documented exit codes") {
  CHECK(exitCode(plan::Verdict::Proved) == 0);
  CHECK(exitCode(plan::Verdict::Refuted) == 1);
  CHECK(exitCode(plan::Verdict::Error) == 2);
  CHECK(exitCode(plan::Verdict::Unknown) == 3);
}

TEST_CASE("any bytes survive as a string") {
  std::string all;
  for (unsigned byte = 0; byte < 256; ++byte) all += static_cast<char>(byte);
  for (const std::string& text : std::vector<std::string>{
           all, all.substr(0, 128), "", "\xed\xa0\x80", "\xc0\x80", "\xf4\x90\x80\x80", "\xe2\x82"})
    CHECK(plan::decode<std::string>(plan::encode(text)) == text);
  CHECK(plan::encode(std::string("é€😀")) == "\"é€😀\"");
}

TEST_CASE("a saved plan means the same under its witness") {
  const plan::Counterexample original = test::sampleCounterexample();
  const plan::Counterexample copy = plan::parseCounterexample(test::save(original));
  CHECK(copy.plan.name == original.plan.name);
  CHECK((copy.plan.programs == original.plan.programs));
  CHECK(copy.plan.buffers.at(1).fixed == original.plan.buffers[1].fixed);
  CHECK(copy.settings.seed == original.settings.seed);
  CHECK(std::get<plan::LocalArgument>(copy.plan.launches.at(0).arguments.at(3)).bytes ==
        term::kNone);
  CHECK(test::save(copy) == test::save(original));

  term::Assignment inputs = copy.finding.witness->inputs;
  CHECK(term::Evaluator(*copy.plan.terms, inputs)(copy.plan.claims.at(0).expected) == 77);
  inputs.cells[{2, 1}] = 0;
  CHECK(term::Evaluator(*copy.plan.terms, inputs)(copy.plan.claims.at(0).expected) == 0xAB);
}

TEST_CASE("a long chain is saved without recursion, and without what it does not use") {
  term::Store store;
  const auto in = store.addSymbol({"in", {term::kI32}, term::Symbol::Role::Input, true});
  store.addSymbol({"scratch", {term::kI32}, term::Symbol::Role::Choice});
  constexpr unsigned kLength = 100000;
  term::Term sum = store.input(in, 0);
  for (unsigned i = 1; i < kLength; ++i) sum = store.binary(term::Op::Add, sum, store.input(in, i));

  const auto form = [](term::Store& terms, term::Term& root) {
    return [&](const plan::Archive& archive) {
      plan::TermTable::describe(archive.member("terms"), terms, [&](plan::TermTable& table) {
        table.term(archive.member("root"), root);
      });
    };
  };
  term::Store copy;
  term::Term root = term::kNone;
  plan::readDocument(plan::writeDocument(form(store, sum)), form(copy, root));
  CHECK(copy.symbolCount() == 1);
  const term::Assignment twos{{}, {{in, 2}}};
  CHECK(term::Evaluator(copy, twos)(root) == 2 * kLength);
}

TEST_CASE("a result comes back whole") {
  plan::Result result;
  result.name = "\x80";
  result.verdict = plan::Verdict::Refuted;
  result.findings = {test::sampleCounterexample().finding};
  plan::Explanation& explanation = result.findings[0].explanation;
  explanation.timelines = {{"", {{"work-item 1", "group 0"}}, {{"a[0]", "?"}}, {{.cell = 0}}, 8}};
  explanation.sum = plan::SumTree{"out[0]", {{}, {"a[0]", "1", plan::SumTree::Mark::Repeated, 0}}};
  result.deviceChecks = {{plan::DeviceCheck::Status::Skipped, "cpu", 0, "no doubles"}};
  result.sources = {{"\xff", "\xfe"}};
  result.seconds = 0.1;

  const auto copy = plan::decode<plan::Result>(plan::encode(result));
  CHECK(plan::encode(copy) == plan::encode(result));
  CHECK(copy.sources == result.sources);
  CHECK(copy.seconds == 0.1);
  CHECK(copy.findings.at(0).labels.at(0).site.calls.at(0).function == "helper");
  CHECK(copy.findings[0].witness->schedule.at(0).workItem == 3);
  CHECK(copy.findings[0].explanation.sum->nodes.at(1).parent == 0U);
}
