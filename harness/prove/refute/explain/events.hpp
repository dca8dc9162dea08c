#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explore/faults.hpp"
#include "explore/grid.hpp"
#include "plan/explanation.hpp"

namespace clprove::prove {

/// What a timeline is about.
struct Focus {
  /// An access that is part of the fault.
  struct Culprit {
    std::uint64_t workItem = 0;
    Site site;
  };
  explore::FaultKey key;
  std::uint32_t launch = 0;
  explore::Grid grid;
  std::vector<std::uint64_t> workItems;  ///< One for each lane, ascending.
  std::uint64_t faulty = 0;              ///< The one of them that the finding names first.
  std::vector<Culprit> culprits;
  std::int64_t offset = 0;  ///< A byte that the culprits touch.
};

/// A place in memory. Each group has its own local memory.
struct CellKey {
  std::string object;
  std::optional<std::uint64_t> group;
  std::int64_t offset = 0;
  unsigned size = 0;
  friend auto operator<=>(const CellKey&, const CellKey&) = default;  // NOLINT
};

class AccessObserver : public explore::Observer {
 public:
  void barrier(std::uint32_t, const std::vector<std::uint64_t>&, const Site&, bool) final {}
  void finish(std::uint32_t, std::uint64_t) final {}
};

/// Numbers what a replay does in one launch. Replays are deterministic, so a second one can be
/// told by these numbers which events to keep.
class Events : public explore::Observer {
 public:
  using Action = plan::Timeline::Step::Action;
  struct Event {
    std::uint64_t number = 0;
    Action action = Action::Read;
    std::uint64_t workItem = 0;
    const Site* site = nullptr;
    const Access* access = nullptr;
  };

  explicit Events(const Focus& subject) : focus(subject) {}

  void access(const Access& access) final;
  void barrier(std::uint32_t launch, const std::vector<std::uint64_t>& workItems, const Site& site,
               bool released) final;
  void finish(std::uint32_t launch, std::uint64_t workItem) final;
  void fault(const explore::FaultKey& key) final;

 protected:
  virtual void take(const Event& event) = 0;
  [[nodiscard]] std::optional<std::uint32_t> laneOf(std::uint64_t workItem) const;
  [[nodiscard]] CellKey cellOf(const Access& access) const;

  const Focus& focus;

 private:
  std::uint64_t next_ = 0;
};

}  // namespace clprove::prove
