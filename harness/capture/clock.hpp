#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <vector>

namespace clprove::capture {

/// A command, by its place among those of its queue. Both count from 1.
struct Tick {
  std::uint64_t queue = 0;
  std::uint64_t place = 0;
};

/// A vector clock: the commands that are complete at some point. For a queue that runs out of
/// order, those need not be its first ones.
class Clock {
 public:
  [[nodiscard]] bool has(Tick tick) const {
    const auto found = queues_.find(tick.queue);
    return found != queues_.end() && (tick.place <= found->second.prefix ||
                                      std::ranges::binary_search(found->second.others, tick.place));
  }

  /// How many of the queue's commands it has without a gap.
  [[nodiscard]] std::uint64_t prefix(std::uint64_t queue) const {
    const auto found = queues_.find(queue);
    return found == queues_.end() ? 0 : found->second.prefix;
  }

  void add(Tick tick) { queues_[tick.queue].join({0, {tick.place}}); }

  void join(const Clock& other) {
    for (const auto& [queue, places] : other.queues_) queues_[queue].join(places);
  }

 private:
  struct Places {
    std::uint64_t prefix = 0;
    std::vector<std::uint64_t> others;  ///< Sorted, and past a gap after the prefix.

    void join(const Places& other) {
      prefix = std::max(prefix, other.prefix);
      std::vector<std::uint64_t> all;
      std::ranges::set_union(others, other.others, std::back_inserter(all));
      auto rest = all.begin();
      for (; rest != all.end() && *rest <= prefix + 1; ++rest) prefix = std::max(prefix, *rest);
      others.assign(rest, all.end());
    }
  };

  std::map<std::uint64_t, Places> queues_;
};

}  // namespace clprove::capture
