#include <algorithm>
#include <bit>

#include "prove/methods/attempt.hpp"
#include "support/side_by_side.hpp"

namespace clprove::prove {

namespace {

/// Each repeats the reference, so more of them soon cost more memory than they save time.
constexpr unsigned kMostPartitions = 8;
constexpr unsigned kMostRounds = 16;
/// A simple kernel keeps about half of this in terms for each work-item.
constexpr std::uint64_t kBytesOfItem = 128;

/// What one partition has shown, as text; just its work, if it ran out of fuel. Merger takes it
/// apart in the same order.
Message describe(std::uint64_t work, const Discharge& shown,
                 const explore::GroupPartition& partition, const Goals::Comparisons& comparisons) {
  Message message;
  const auto number = [&](std::uint64_t value) { message.push_back(std::to_string(value)); };
  number(work);
  if (shown.duties != kAllDuties || shown.inputs != Inputs::Some) return message;
  number(shown.coverage.claims);
  number(shown.coverage.claimsByZ3);
  number(shown.caveats);
  number(shown.errorBound ? 1 : 0);
  number(std::bit_cast<std::uint64_t>(shown.errorBound.value_or(term::Tolerance()).relative));
  number(std::bit_cast<std::uint64_t>(shown.errorBound.value_or(term::Tolerance()).absolute));
  number(shown.assumptions.size());
  message.insert(message.end(), shown.assumptions.begin(), shown.assumptions.end());
  number(shown.neededElements.size());
  for (const auto& [name, elements] : shown.neededElements) {
    message.push_back(name);
    number(elements);
  }
  for (const auto* maps : {&partition.modes, &comparisons}) {
    number(maps->size());
    for (const auto& [buffer, bytes] : *maps) {
      number(buffer);
      message.push_back(bytes);
    }
  }
  return message;
}

class Merger {
 public:
  /// False if the partition has shown nothing, or conflicts with an earlier one.
  bool add(const Message& message) {
    auto next = message.begin() + 1;
    if (next == message.end()) return false;
    const auto number = [&] { return std::stoull(*next++); };
    shown_.coverage.claims += number();
    shown_.coverage.claimsByZ3 += number();
    const auto caveats = static_cast<floats::Caveats>(number());
    const bool hasBound = number() != 0;
    const term::Tolerance bound{std::bit_cast<double>(number()), std::bit_cast<double>(number())};
    shown_.addFloats(caveats, hasBound ? std::optional(bound) : std::nullopt);
    for (auto count = number(); count > 0; --count) shown_.assumptions.push_back(*next++);
    for (auto count = number(); count > 0; --count) {
      std::uint64_t& needed = shown_.neededElements[*next++];
      needed = std::max<std::uint64_t>(needed, number());
    }
    bool isClear = true;
    for (auto count = number(); count > 0; --count) {
      std::string& all = modes_[number()];
      merge(all, *next++, [&](char seen, char mode) {
        isClear = isClear && (mode == 0 || !explore::Shadow::conflicts(seen, mode));
        return static_cast<char>(explore::Shadow::join(seen, mode));
      });
    }
    for (auto count = number(); count > 0; --count) {
      std::string& all = comparisons_[number()];
      merge(all, *next++, [&](char seen, char state) {
        isClear = isClear && (seen != Goals::kCompared || state != Goals::kCompared);
        return std::max(seen, state);
      });
    }
    return isClear;
  }

  Discharge finish() {
    for (const auto& [buffer, states] : comparisons_) {
      if (states.find(Goals::kLeftToOthers) != std::string::npos) return {};
    }
    return std::move(shown_);
  }

 private:
  template <typename Combine>
  static void merge(std::string& all, const std::string& more, Combine combine) {
    all.resize(std::max(all.size(), more.size()));
    std::transform(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(more.size()),
                   more.begin(), all.begin(), combine);
  }

  Discharge shown_{.duties = kAllDuties, .inputs = Inputs::Some, .coverage = {.schedules = 1}};
  std::map<std::uint64_t, std::string> modes_;
  std::map<std::uint64_t, std::string> comparisons_;
};

/// Runs `width` of the `count` partitions side by side. False unless all of them hold.
bool runRound(const Subject& subject, Refinement& refinement, unsigned first, unsigned width,
              unsigned count, Merger& merger) {
  const Budget& budget = subject.task.budget;
  explore::Case chosen = subject.cases.at(subject.scope.value());
  const std::uint64_t start = budget.workSpent();
  const std::uint64_t fuel = budget.fuelLeft();
  const auto messages = runSideBySide(width, [&](unsigned number) -> std::optional<Message> {
    explore::GroupPartition partition{first + number, count};
    Goals::Comparisons comparisons;
    chosen.partition = &partition;
    const Outcome outcome = attempt(subject, chosen, refinement, {.comparisons = &comparisons});
    const bool ranOut = budget.fuelLeft() == 0;
    if (!outcome.candidates.empty() || (outcome.discharge.duties == 0 && !ranOut))
      return std::nullopt;
    return describe(ranOut ? fuel : std::min(budget.workSpent() - start, fuel - 1),
                    outcome.discharge, partition, comparisons);
  });
  if (!messages) return false;
  std::uint64_t most = 0;
  for (const Message& message : *messages)
    most = std::max<std::uint64_t>(most, std::stoull(message.at(0)));
  budget.spend(most);
  return std::ranges::all_of(*messages, [&](const Message& one) { return merger.add(one); });
}

/// Barrier intervals on several cores, each with a partition of the groups. If no two partitions
/// conflict, and each element that either side wrote is compared by exactly one, their proofs add
/// up. It reports nothing else, so that no output depends on the number of cores.
class Partitions final : public Method {
 public:
  /// Only equality with a reference falls apart by cell.
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    using Role = plan::Launch::Role;
    const Task& task = subject.task;
    unsigned kernels = 0;
    for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
      const Role role = task.plan.launches[launch].role;
      const explore::Facts& facts = subject.factsOf(launch);
      if (role == Role::Postcondition || facts.ensures ||
          (role != Role::Precondition && (facts.hasAtomics || facts.assumes)))
        return 0;
      kernels += role == Role::Kernel ? 1 : 0;
    }
    const bool applies = subject.scope && kernels == 1 && task.plan.claims.empty() &&
                         !hasOutputs(task) && !aliasesRestrict(task) && !task.settings.allSchedules;
    return applies ? kAllDuties : 0;
  }

  /// A process keeps its terms to its end, so a launch that would outgrow its memory is taken in
  /// rounds of fresh ones. Each round costs another run of the reference.
  Outcome run(const Subject& subject, Refinement& refinement) const override {
    const explore::Grid grid = subject.gridIn(subject.cases.at(subject.scope.value()));
    const auto width = static_cast<unsigned>(
        std::min<std::uint64_t>(std::min(subject.task.cores, kMostPartitions), grid.groupCount()));
    const std::uint64_t memory = subject.task.budget.memoryMib() << 20;
    const std::uint64_t items = std::max<std::uint64_t>(
        subject.task.largeFrom.value_or(memory == 0 ? grid.itemCount() : memory / kBytesOfItem), 1);
    const auto rounds = static_cast<unsigned>(
        std::clamp<std::uint64_t>((grid.itemCount() / width + items - 1) / items, 1,
                                  std::min<std::uint64_t>(kMostRounds, grid.groupCount() / width)));
    Merger merger;
    for (unsigned round = 0; round < rounds; ++round) {
      if (!runRound(subject, refinement, round * width, width, rounds * width, merger)) return {};
    }
    Outcome outcome{merger.finish()};
    outcome.discharge.coverage.arguments = scheduleArguments(subject, refinement);
    return outcome;
  }
};

}  // namespace

const Method& partitions() {
  static const Partitions method;
  return method;
}

}  // namespace clprove::prove
