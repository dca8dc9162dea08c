#include "prove/refute/explain/switches.hpp"

#include <algorithm>

#include "prove/refute/explain/reduce.hpp"

namespace clprove::prove {
namespace {

constexpr unsigned kMostDeletions = 200;
constexpr unsigned kMostWeakDeletions = 32;
constexpr std::size_t kMostTurns = 2000;

bool isSameWorkItem(const plan::Turn& a, const plan::Turn& b) {
  return a.launch == b.launch && a.workItem == b.workItem;
}

/// Where each run of turns of one work-item starts, and then the end of the last.
std::vector<std::ptrdiff_t> runStarts(const std::vector<plan::Turn>& schedule) {
  std::vector<std::ptrdiff_t> starts;
  for (std::ptrdiff_t i = 0; i < std::ssize(schedule); ++i)
    if (i == 0 || !isSameWorkItem(schedule[i - 1], schedule[i])) starts.push_back(i);
  starts.push_back(std::ssize(schedule));
  return starts;
}

/// Tries to join a run with the previous one of its work-item, by moving either to the other.
bool join(plan::Witness& witness, std::size_t run, unsigned& tries,
          const std::function<bool(const plan::Witness&)>& shows) {
  const std::vector<std::ptrdiff_t> starts = runStarts(witness.schedule);
  const auto same = [&](std::size_t other) {
    return isSameWorkItem(witness.schedule[starts[other]], witness.schedule[starts[run]]);
  };
  std::size_t after = run;
  while (after > 0 && !same(after - 1)) --after;
  if (after == 0) return false;

  for (const bool forward : {true, false}) {
    if (tries == 0) return false;
    --tries;
    plan::Witness moved = witness;
    const auto at = [&](std::size_t index) { return moved.schedule.begin() + starts[index]; };
    if (forward)
      std::rotate(at(after), at(run), at(run + 1));
    else
      std::rotate(at(after - 1), at(after), at(run));
    if (!shows(moved)) continue;
    witness = std::move(moved);
    return true;
  }
  return false;
}

}  // namespace

plan::Witness withFewerWeakSteps(plan::Witness witness,
                                 const std::function<bool(const plan::Witness&)>& shows) {
  std::vector<std::size_t> weak;
  for (std::size_t at = 0; at < witness.schedule.size(); ++at) {
    if (witness.schedule[at].age != 0 || witness.schedule[at].fails) weak.push_back(at);
  }
  if (weak.empty()) return witness;
  const plan::Witness given = witness;
  const auto showsWith = [&](const std::vector<std::size_t>& kept) {
    plan::Witness other = given;
    for (const std::size_t at : weak) {
      plan::Turn& turn = other.schedule[at];
      if (!std::ranges::binary_search(kept, at)) turn = {turn.launch, turn.workItem};
    }
    if (!shows(other)) return false;
    witness = std::move(other);
    return true;
  };
  if (!showsWith({})) reduce(weak, kMostWeakDeletions, showsWith);
  return witness;
}

plan::Witness withFewerSwitches(plan::Witness witness,
                                const std::function<bool(const plan::Witness&)>& shows) {
  if (witness.schedule.size() > kMostTurns) return witness;
  unsigned tries = kMostDeletions;
  for (bool joined = true; joined;) {
    joined = false;
    for (std::size_t run = 1; run + 1 < runStarts(witness.schedule).size(); ++run)
      joined = join(witness, run, tries, shows) || joined;
  }
  return witness;
}

}  // namespace clprove::prove
