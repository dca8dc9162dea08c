#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "capture/clock.hpp"
#include "capture/records.hpp"

namespace clprove::capture {

/// The uses of memory by commands that the host does not know to be complete, and the hazards among
/// them. A hazard is given once, however often the same two commands repeat it.
class PendingUses {
 public:
  struct Entry {
    std::shared_ptr<const Party> party;
    Use use;
    Tick tick;
  };

  /// Finds the hazards of a use with those that are kept, and are not `before` it.
  void compare(const Entry& entry, const Clock& before);
  /// `known` is what the host knows to be complete.
  void keep(const Entry& entry, const Clock& before, const Clock& known);
  void report(Hazard::Kind kind, const Entry& first, const Entry& second);
  /// The host never waited for this command. The hazard names the last pending write to its source.
  void reportUnawaited(const Entry& entry, const Clock& known);

  std::vector<Hazard> takeHazards() { return std::exchange(hazards_, {}); }

 private:
  /// The hazards between two kinds of use.
  struct Pairing {
    std::set<std::string> seen;
    bool isFull = false;
  };
  struct Kept {
    Entry entry;
    std::size_t kind = 0;
  };

  std::size_t kindOf(const Entry& entry);
  void forget(const Clock& known);

  std::map<std::uint64_t, std::map<std::uint64_t, std::deque<Kept>>> kept_;  ///< By memory, queue.
  std::size_t count_ = 0;
  std::size_t countToForgetAt_ = 0;
  std::map<std::string, std::size_t> kinds_;
  std::map<std::pair<std::size_t, std::size_t>, Pairing> pairings_;
  std::vector<Hazard> hazards_;
};

}  // namespace clprove::capture
