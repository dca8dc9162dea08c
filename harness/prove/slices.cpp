#include "prove/slices.hpp"

#include <algorithm>

#include "prove/goals.hpp"
#include "support/side_by_side.hpp"

namespace clprove::prove {

using explore::Shadow;
using Role = plan::Launch::Role;

namespace {

/// Each share repeats the reference, so more of them soon cost more memory than they save time.
constexpr unsigned kMostSlices = 8;
constexpr std::uint64_t kItemsWorthSlicing = 1 << 13;

/// Only equality with a reference falls apart by cell.
bool fallsApart(const Task& task, explore::Session& session) {
  unsigned kernels = 0;
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    const Role role = task.plan.launches[launch].role;
    const explore::Facts& facts = session.codeOf(*task.code[launch]).facts;
    if (role == Role::Postcondition ||
        (role != Role::Precondition && (facts.hasAtomics || facts.assumes)))
      return false;
    kernels += role == Role::Kernel ? 1 : 0;
  }
  return kernels == 1 && task.plan.claims.empty() && !hasOutputs(task) &&
         !task.settings.allSchedules && task.settings.dumpSmtDirectory.empty();
}

/// A share's proof as text. Merger takes it apart in the same order.
Message describe(const Attempt& attempt, const explore::GroupPartition& partition,
                 std::uint64_t byZ3) {
  Message message;
  const auto number = [&](std::uint64_t value) { message.push_back(std::to_string(value)); };
  number(attempt.coverage.claims);
  number(byZ3);
  number(attempt.comparesFloats ? 1 : 0);
  number(attempt.assumptions.size());
  message.insert(message.end(), attempt.assumptions.begin(), attempt.assumptions.end());
  number(attempt.neededElements.size());
  for (const auto& [name, elements] : attempt.neededElements) {
    message.push_back(name);
    number(elements);
  }
  for (const auto* maps : {&partition.modes, &attempt.comparisons}) {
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
  /// False if the share conflicts with an earlier one.
  bool add(const Message& message) {
    auto next = message.begin();
    const auto number = [&] { return std::stoull(*next++); };
    proof_.coverage.claims += number();
    proof_.coverage.claimsByZ3 += number();
    proof_.comparesFloats |= number() != 0;
    for (auto count = number(); count > 0; --count) proof_.assumptions.push_back(*next++);
    for (auto count = number(); count > 0; --count) {
      std::uint64_t& needed = proof_.neededElements[*next++];
      needed = std::max<std::uint64_t>(needed, number());
    }
    bool isClear = true;
    for (auto count = number(); count > 0; --count) {
      std::string& all = modes_[number()];
      merge(all, *next++, [&](char seen, char mode) {
        isClear = isClear && (mode == 0 || !Shadow::conflicts(seen, mode));
        return static_cast<char>(Shadow::join(seen, mode));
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

  std::optional<Attempt> finish() {
    for (const auto& [buffer, states] : comparisons_) {
      if (states.find(Goals::kLeftToOthers) != std::string::npos) return std::nullopt;
    }
    proof_.coverage.schedules = 1;
    return std::move(proof_);
  }

 private:
  template <typename Combine>
  static void merge(std::string& all, const std::string& more, Combine combine) {
    all.resize(std::max(all.size(), more.size()));
    std::transform(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(more.size()),
                   more.begin(), all.begin(), combine);
  }

  Attempt proof_;
  std::map<std::uint64_t, std::string> modes_;
  std::map<std::uint64_t, std::string> comparisons_;
};

}  // namespace

std::optional<Attempt> proveInSlices(const Task& task, explore::Session& session,
                                     const explore::Case& chosen) {
  const std::uint32_t kernel = wrongResultKey(task).launch;
  const explore::Grid grid(task.plan.launches[kernel].geometry, chosen.dispatch.localSizes[kernel],
                           chosen.dispatch.subGroupSize);
  const auto count = static_cast<unsigned>(
      std::min<std::uint64_t>(std::min(task.cores, kMostSlices), grid.groupCount()));
  if (count < 2 || grid.itemCount() < task.largeFrom.value_or(kItemsWorthSlicing) ||
      !fallsApart(task, session))
    return std::nullopt;

  const auto messages = runSideBySide(count, [&](unsigned number) -> std::optional<Message> {
    explore::GroupPartition partition{number, count};
    explore::Case share = chosen;
    share.partition = &partition;
    explore::Precisions precisions;
    const std::uint64_t before = session.solver.statistics().equationsByZ3;
    const Attempt attempt = attemptCase(task, session, share, precisions, false);
    if (attempt.isVacuous || !attempt.gaps.empty() || !attempt.candidates.empty() ||
        !attempt.waivedRaces.empty())
      return std::nullopt;
    return describe(attempt, partition, session.solver.statistics().equationsByZ3 - before);
  });
  Merger merger;
  if (!messages || !std::all_of(messages->begin(), messages->end(),
                                [&](const Message& message) { return merger.add(message); })) {
    return std::nullopt;
  }
  return merger.finish();
}

}  // namespace clprove::prove
