#include "prove/trials.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "prove/replayer.hpp"
#include "support/error.hpp"

namespace clprove::prove {

namespace {

/// How many different values a cell takes: many spread the work-items, and few make them collide.
constexpr std::array<std::uint64_t, 3> kSpreads{256, 16, 2};
constexpr std::uint64_t kMostCells = 1 << 14;
constexpr unsigned kMostShrinkingRuns = 48;
constexpr std::uint64_t kMostScoutedItems = 1 << 12;
constexpr double kScoutShare = 0.1;
constexpr double kScoutSeconds = 3;

/// Small values from the one nearest to 0 upward; a float with a range keeps that one.
std::uint64_t draw(const term::Store& terms, term::SymbolId id, std::uint64_t small) {
  const term::Symbol& symbol = terms.symbol(id);
  const term::Type type = symbol.scalar.type;
  const std::uint64_t first = term::Assignment{}.get(terms, id, 0);
  if (type.isFloat()) {
    if (symbol.range || type.bits() < 32) return first;
    return type.bits() == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(small))
                             : std::bit_cast<std::uint64_t>(static_cast<double>(small));
  }
  const std::uint64_t room =
      symbol.range ? (symbol.range->high - first) & type.mask() : type.mask();
  return (first + (small <= room ? small : small % (room + 1))) & type.mask();
}

term::Assignment randomInputs(const Task& task, const explore::Case& chosen, std::uint64_t spread) {
  const term::Store& terms = *task.plan.terms;
  std::mt19937_64 random(task.settings.seed + spread);
  term::Assignment inputs = chosen.fixed;
  for (const plan::Buffer& buffer : task.plan.buffers) {
    if (!buffer.fixed.empty() || buffer.count == term::kNone || !terms.isConstant(buffer.count) ||
        terms.symbol(buffer.contents).role != term::Symbol::Role::Input) {
      continue;
    }
    const std::uint64_t cells = std::min(terms.immediate(buffer.count), kMostCells) *
                                (buffer.element.size / buffer.element.cell().type.bytes());
    const std::uint64_t unlisted = inputs.get(terms, buffer.contents, 0);
    for (std::uint64_t cell = 0; cell < std::min(cells, kMostCells); ++cell) {
      const std::uint64_t bits = draw(terms, buffer.contents, random() % spread);
      if (bits != unlisted) inputs.cells[{buffer.contents, cell}] = bits;
    }
  }
  return inputs;
}

std::optional<explore::FaultKey> firstError(const Replay& replay) {
  for (const explore::ReplayedFault& fault : replay.faults) {
    if (fault.finding.severity == plan::Severity::Error) return fault.key;
  }
  return std::nullopt;
}

/// Unlists ever smaller blocks of cells, for as long as the fault stays.
Replay shrink(const Task& task, explore::Session& session, plan::Witness witness, Replay replay) {
  const auto fault = firstError(replay);
  std::vector<term::Assignment::Cell> cells;
  for (const auto& [cell, bits] : witness.inputs.cells) {
    if (session.terms.symbol(cell.first).isArray) cells.push_back(cell);
  }
  unsigned runs = 0;
  for (std::size_t block = cells.size(); block > 0; block /= 2) {
    for (std::size_t at = 0; at < cells.size() && runs < kMostShrinkingRuns; ++runs) {
      const auto from = cells.begin() + static_cast<std::ptrdiff_t>(at);
      const auto to = from + static_cast<std::ptrdiff_t>(std::min(block, cells.size() - at));
      plan::Witness smaller = witness;
      for (auto cell = from; cell != to; ++cell) smaller.inputs.cells.erase(*cell);
      Replay again = replayForFaults(task, session, smaller);
      if (firstError(again) != fault) {
        at += block;
        continue;
      }
      witness = std::move(smaller);
      replay = std::move(again);
      cells.erase(from, to);
    }
  }
  return replay;
}

}  // namespace

std::vector<explore::ReplayedFault> runTrials(const Task& task, explore::Session& session,
                                              const explore::Case& chosen) {
  try {
    for (const std::uint64_t spread : kSpreads) {
      plan::Witness witness{.dispatch = chosen.dispatch};
      witness.inputs = randomInputs(task, chosen, spread);
      for (const bool reversed : {false, true}) {
        witness.reversed = reversed;
        Replay replay = replayForFaults(task, session, witness);
        if (firstError(replay)) return shrink(task, session, witness, std::move(replay)).faults;
      }
    }
  } catch (const GaveUp&) {
    // The methods that follow meet the same limit, and report it.
  }
  return {};
}

std::vector<explore::ReplayedFault> scoutCases(const Task& task, const Cases& cases,
                                               std::uint64_t from) {
  if (cases.work() > kMostScoutedItems) return {};
  const Budget share(std::clamp(kScoutShare * task.budget.secondsLeft(), 1e-3, kScoutSeconds),
                     task.budget.memoryMib());
  explore::Session brief(*task.plan.terms, task.settings, share);
  const std::uint64_t last = cases.count() - 1;
  for (std::uint64_t gap = 0;; gap = 4 * gap + 1) {
    const std::uint64_t number = std::min(from + gap, last);
    std::vector<explore::ReplayedFault> faults = runTrials(task, brief, cases.at(number));
    if (!faults.empty() || number == last) return faults;
  }
}

}  // namespace clprove::prove
