#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "explore/races/history.hpp"
#include "explore/schedule/copies.hpp"

namespace clprove::explore {

/// A whole launch between two steps. States share the work-items in which they agree.
struct State {
  struct Slot {
    std::shared_ptr<WorkItem> item;
    std::uint32_t number = 0;               ///< Names the item's state, once that is known; else 0.
    std::optional<std::uint32_t> lastStop;  ///< As Footprints knows it.
    bool failsSpuriously = false;           ///< Its weak compare-and-swap is about to.
  };
  struct Group {
    std::size_t first = 0;  ///< In `slots`.
    std::size_t size = 0;
    std::vector<Storage> local;
    Copies copies;
  };

  /// The work-item, made this state's own so that it may change.
  WorkItem& own(std::uint32_t slot);
  /// The work-items that can take a step.
  [[nodiscard]] std::vector<std::uint32_t> enabled() const;

  std::vector<Slot> slots;
  std::vector<Group> groups;
  std::vector<Storage> buffers;
  History history;
  term::Term path = term::kTrue;
  bool isBroken = false;  ///< A fault has left it without meaning.
};

inline bool isStep(Stop stop) { return stop == Stop::Atomic || stop == Stop::Access; }

using StateKey = std::vector<std::uint32_t>;

/// Names the parts of states by numbers. Equal keys mean equal states, not just equal hashes.
class StateKeys {
 public:
  explicit StateKeys(const Launch& launch) : launch_(launch) {}

  /// Its last number is the history's.
  StateKey of(State& state);
  /// The key of what a finished launch leaves behind.
  StateKey ofOutcome(const State& state);

 private:
  std::uint32_t intern();

  const Launch& launch_;
  std::vector<std::uint64_t> words_;
  absl::flat_hash_map<std::vector<std::uint64_t>, std::uint32_t> numbers_;
};

}  // namespace clprove::explore
