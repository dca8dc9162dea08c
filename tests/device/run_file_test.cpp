#include "device/run_file.hpp"

#include <doctest/doctest.h>

#include <random>

#include "device/compare.hpp"
#include "fixture.hpp"
#include "support/error.hpp"

namespace clprove::device {
namespace {

using doctest::Contains;

/// A file with terms, bounds and a value argument.
std::string richFile() {
  HandProof proof(kFloat, "");
  term::Store& terms = proof.terms;
  const term::Term scale = terms.input(terms.addSymbol({"scale", kFloat}));
  const auto scaled = [&](std::uint64_t i) {
    return terms.binary(term::Op::FMul, proof.in(i), scale);
  };
  proof.plan.launches[0].arguments.emplace_back(plan::ValueArgument{{scale}});
  proof.proved.parameters = {{{}, {}, term::Layout::of(kFloat, "float")}};
  proof.evidence.cells = {{1, 0, scaled(0)}};
  proof.evidence.bufferBytes = {8, 8};
  proof.claim(terms.binary(term::Op::FAdd, proof.out(0), scale),
              terms.binary(term::Op::FAdd, scaled(0), scale),
              terms.binary(term::Op::FAdd, scale, scaled(0)));
  return proof.runFile();
}

TEST_CASE("a run file is the same for the same seed, and survives reading") {
  const std::string text = richFile();
  CHECK(text == richFile());
  CHECK(encodeRunFile(decodeRunFile(text)) == text);
}

TEST_CASE("a newer or foreign file is named as such") {
  std::string text = richFile();
  text.insert(text.find('2', text.find("\"version\"")), "9");
  CHECK_THROWS_WITH_AS(decodeRunFile(text), Contains("version"), Error);
  CHECK_THROWS_AS(decodeRunFile("{\"schema\": 1}"), Error);
  const Outcome outcome = checkTexts({text.substr(0, 100)})[0];
  CHECK(outcome.check.status == plan::DeviceCheck::Status::Failed);
  CHECK(outcome.check.detail.c_str() == Contains("cannot read the run file"));
}

TEST_CASE("a damaged file is refused, or is safe to compare against") {
  RunFile whole = decodeRunFile(richFile());
  whole.launches[0].arguments.emplace_back(RunFile::Value{16, {}, {{8, {0, 0, 8}}}});
  whole.launches[0].variables = {{"bias", {1, 4, 4}}};
  const std::string original = encodeRunFile(whole);
  const std::vector<std::string> pieces{"0",    "1",  "7", "64", "-1", "4294967296",
                                        "null", "\"", "]", "",   "ff", "18446744073709551615"};
  std::mt19937 random(7);
  int accepted = 0;
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = original;
    // Numbers are where damage is most often still JSON.
    const std::size_t at = random() % text.size();
    const std::size_t digit = text.find_first_of("0123456789", at);
    text.replace(round % 4 == 0 || digit == std::string::npos ? at : digit, 1,
                 pieces[random() % pieces.size()]);
    try {
      const RunFile file = decodeRunFile(text);
      Comparison comparison(file, "none");
      for (const Trial& trial : file.trials) {
        Observation observed;
        for (std::uint32_t buffer = 0; buffer < file.buffers.size(); ++buffer)
          observed.contents[{0, buffer}] = trial.buffers[buffer];
        comparison.add(trial, observed);
      }
      ++accepted;
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(accepted > 100);
  CHECK(refused > 100);
}

}  // namespace
}  // namespace clprove::device
