#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "plan/finding.hpp"
#include "term/store.hpp"

namespace clprove::explore {

/// Faults of one kind at the same instructions count as one, whichever work-items commit them.
struct FaultKey {
  plan::Kind kind = plan::Kind::Assertion;
  std::uint32_t launch = 0;
  std::uint32_t pc = 0;
  std::uint32_t otherPc = 0;  ///< The second access of a race; else `pc` again.
  friend auto operator<=>(const FaultKey&, const FaultKey&) = default;  // NOLINT
};

/// A fault that a replay ran into.
struct ReplayedFault {
  FaultKey key;
  plan::Finding finding;
  std::vector<std::uint64_t> workItems;  ///< In the order of the finding's labels.
  std::string object;                    ///< The memory concerned, if any.
  std::int64_t offset = 0;
};

/// What a replay did, event by event. Work-item ids are as in Grid.
class Observer {
 public:
  struct Access {
    enum class Kind : std::uint8_t { Read, Write, Atomic };
    Kind kind = Kind::Read;
    std::uint32_t launch = 0;
    std::uint64_t workItem = 0;
    const Site* site = nullptr;
    std::string object;
    bool isLocal = false;
    std::int64_t offset = 0;
    unsigned size = 0;
    std::function<std::string()> cell;    ///< "tmp[8]"; call these during the event only.
    std::function<std::string()> before;  ///< The cell's value, or "uninitialised".
    std::function<std::string()> after;
    std::string staleness;  ///< See plan::Timeline::Step.
  };

  virtual ~Observer() = default;
  /// An access to local or global memory.
  virtual void access(const Access& access) = 0;
  /// These work-items pass a barrier together, or wait at one that the others never reach.
  virtual void barrier(std::uint32_t launch, const std::vector<std::uint64_t>& workItems,
                       const Site& site, bool released) = 0;
  virtual void fault(const FaultKey& /*key*/) {}
  virtual void finish(std::uint32_t launch, std::uint64_t workItem) = 0;
};

}  // namespace clprove::explore
