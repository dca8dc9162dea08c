#include <doctest/doctest.h>

#include <cctype>
#include <random>

#include "sample.hpp"
#include "support/error.hpp"
#include "term/evaluate.hpp"

using namespace clprove;

namespace {

std::string complaint(const std::string& text) {
  try {
    plan::parseCounterexample(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

std::string complaintAfter(const std::string& from, const std::string& to) {
  std::string text = test::save(test::sampleCounterexample());
  return complaint(text.replace(text.find(from), from.size(), to));
}

/// Replacing a word keeps the JSON valid more often than not, which reaches the deeper checks.
void mutate(std::string& text, std::mt19937& random) {
  static const std::vector<std::string> kWords{"0",      "1",          "2",
                                               "3",      "7",          "64",
                                               "255",    "4294967295", "18446744073709551615",
                                               "-1",     "1e999",      "0.5",
                                               "null",   "true",       "[]",
                                               "{}",     "i1",         "i8",
                                               "i64",    "f16",        "f64",
                                               "concat", "extract",    "call",
                                               "ite",    "sdiv",       "input_at",
                                               "pow",    "const",      "snapshot",
                                               "local"};
  const auto isWord = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::size_t begin = random() % text.size();
  switch (random() % 16) {
    case 0: text[begin] = static_cast<char>(random()); return;
    case 1: text.erase(begin, random() % 40); return;
    case 2: text.insert(begin, text.substr(random() % text.size(), random() % 40)); return;
    default: break;
  }
  std::size_t end = 0;
  do {
    begin = random() % text.size();
    while (begin > 0 && isWord(begin - 1)) --begin;
    for (end = begin; isWord(end);) ++end;
  } while (end == begin || text.compare(end, 2, "\":") == 0);
  text.replace(begin, end - begin, kWords[random() % kWords.size()]);
}

}  // namespace

TEST_CASE("a damaged counterexample is refused with the cause") {
  const std::string good = test::save(test::sampleCounterexample());
  CHECK(complaint(good) == "accepted");
  CHECK(complaint("\xEF\xBB\xBF" + good + "\r\n") == "accepted");
  CHECK(complaint("") == "the file is empty");
  CHECK(complaint(good.substr(0, good.size() / 2)) == "the JSON is cut short");
  CHECK(complaint("__kernel") == "not valid JSON at byte 1");
  CHECK(complaint(std::string(1000000, '[')) == "the JSON is nested too deeply");
  CHECK(complaint(R"({"schema": 1})") == "not a clprove-counterexample file");
  CHECK(complaintAfter(R"("version":4)", R"("version":5)") ==
        "the file has version 5 and this clprove reads version 4; it needs a newer clprove");
  CHECK(complaintAfter(R"("program":0)", R"("program":1)") ==
        "plan.launches[0].program: refers to something that the plan does not have");
  CHECK(complaintAfter("[8,4,1]", "[0,4,1]") ==
        "plan.launches[0].geometry: impossible launch size");
  CHECK(complaintAfter(R"("fmul")", R"("mul")").ends_with("the operands do not suit the operator"));
  CHECK(complaintAfter(R"("extract","i8",24)", R"("extract","i8",25)").ends_with("the operator"));
  CHECK(complaintAfter(R"("sext","i64",0,0)", R"("sext","i64",0,1)").ends_with("no such term"));
  CHECK(complaintAfter("[[2,1],5]", "[[9,1],5]") ==
        "finding.witness: a value for a symbol that does not exist");
  CHECK(complaintAfter("[[0,0],2]", "[[0,0],10]") ==
        "finding.witness: a value outside the range of its symbol");
}

TEST_CASE("a counterexample cannot choose where files are written") {
  std::string text = test::save(test::sampleCounterexample());
  const std::string key = R"("dumpSmtDirectory":")";
  text.insert(text.find(key) + key.size(), "elsewhere");
  CHECK(plan::parseCounterexample(text).settings.dumpSmtDirectory.empty());
}

TEST_CASE("mutated counterexamples are refused, or are fit for use") {
  const std::string good = test::save(test::sampleCounterexample());
  std::mt19937 random(1);
  unsigned accepted = 0;
  constexpr unsigned kRounds = 10000;
  for (unsigned round = 0; round < kRounds; ++round) {
    std::string text = good;
    for (unsigned changes = 1 + random() % 2; changes > 0; --changes) mutate(text, random);
    if (complaint(text) != "accepted") continue;
    ++accepted;
    const plan::Counterexample read = plan::parseCounterexample(text);
    const term::Store& store = *read.plan.terms;
    term::Evaluator evaluate(store, read.finding.witness->inputs);
    for (const plan::Claim& claim : read.plan.claims)
      REQUIRE(evaluate(claim.expected) <= store.type(claim.expected).mask());
    if (read.finding.severity == plan::Severity::Error)
      REQUIRE(complaint(test::save(read)) == "accepted");
  }
  CHECK(accepted > kRounds / 20);
  CHECK(accepted < kRounds / 2);
}
