#include <doctest/doctest.h>

#include <numeric>

#include "prove/refute/explain/reduce.hpp"
#include "prove/refute/explain/switches.hpp"

using namespace clprove;

namespace {

/// One digit for each turn.
std::string spelt(const plan::Witness& witness) {
  std::string text;
  for (const plan::Turn& turn : witness.schedule) text += std::to_string(turn.workItem);
  return text;
}

}  // namespace

TEST_CASE("a schedule keeps only the switches that its fault needs") {
  plan::Witness witness;
  for (const char digit : std::string("012012012"))
    witness.schedule.push_back({0, static_cast<std::uint64_t>(digit - '0')});
  CHECK(spelt(prove::withFewerSwitches(witness, [](const auto&) { return true; })) == "000111222");
  CHECK(spelt(prove::withFewerSwitches(witness, [](const auto&) { return false; })) == "012012012");

  const auto interrupted = [](const plan::Witness& candidate) {
    const std::string turns = spelt(candidate);
    return turns.find('1', turns.find('0')) < turns.rfind('0');
  };
  const plan::Witness fewer = prove::withFewerSwitches(witness, interrupted);
  CHECK(interrupted(fewer));
  std::string runs = spelt(fewer);
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  CHECK(runs.size() == 4);
}

TEST_CASE("a list is reduced to the items that matter") {
  std::vector<int> items(500);
  std::iota(items.begin(), items.end(), 0);
  const auto hasBoth = [](const std::vector<int>& rest) {
    return std::count(rest.begin(), rest.end(), 3) + std::count(rest.begin(), rest.end(), 411) == 2;
  };
  CHECK(prove::reduce(items, 40, hasBoth) == std::vector{3, 411});
  CHECK(prove::reduce(items, 0, hasBoth) == items);
}
