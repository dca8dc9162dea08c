#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <vector>

#include "explore/races/conflict.hpp"

namespace clprove::explore {

/// The race detector for any schedule: happens-before through barriers, waits, fences, and atomics
/// that acquire and release.
///
/// Each past access carries the set of holders that it happens before: work-items, and the cells
/// and fences that pass such knowledge on. Unlike vector clocks these sets do not count, so a wait
/// that changes nothing leaves the history as it was, and equal histories are equal values.
class History final : public RaceDetector {
 public:
  /// What all histories of a launch share.
  struct Holders {
    explicit Holders(Launch& run) : launch(run), conflicts(run, false) {}
    Launch& launch;
    Conflicts conflicts;
    /// Whether states may forget who used a cell, for as long as no later step comes back to it.
    /// Otherwise each way to share out a queue of tasks is a state of its own.
    bool forgetsOwners = false;
    std::uint64_t step = 0;  ///< Changes whenever a work-item starts to run.
    absl::flat_hash_map<std::array<std::uint64_t, 4>, std::uint32_t> numbers;
  };

  /// Where an atomic operation works.
  struct Cell {
    std::uint32_t region;
    std::uint64_t offset;
    bool isLocal;
  };

  explicit History(Holders& holders) : holders_(&holders) {}

  void record(const Access& access) override;
  void synchronise(const Sync& sync) override;
  /// The reading half of an atomic, before it is recorded.
  void acquire(std::uint64_t item, Cell cell, ir::Order order, ir::Scope scope);
  /// The writing half, after it is recorded. A store that reads nothing ends a release sequence.
  void release(std::uint64_t item, Cell cell, ir::Order order, ir::Scope scope, bool continues);
  void fence(std::uint64_t item, std::uint8_t spaces, ir::Order order, ir::Scope scope);

  /// Forgets the accesses that happen before all that the running work-items will do.
  void prune(const std::vector<std::uint64_t>& running);
  /// Whether this has the same accesses as `other`, each before no fewer holders.
  [[nodiscard]] bool onlyOrdersMoreThan(const History& other) const;
  /// What a work-item knew no longer matters once it has ended.
  void retire(std::uint64_t item);
  /// Appends words that tell this history from every other.
  void describe(std::vector<std::uint64_t>& key) const;

 private:
  enum class Holder : std::uint8_t { Item, Group, Cell, ReleaseFence, PendingAcquire };

  class Set {
   public:
    [[nodiscard]] bool has(std::uint32_t n) const {
      return n / 64 < words.size() && (words[n / 64] >> n % 64 & 1) != 0;
    }
    void add(std::uint32_t n) {
      if (n / 64 >= words.size()) words.resize(n / 64 + 1);
      words[n / 64] |= std::uint64_t{1} << n % 64;
    }
    void remove(std::uint32_t n) {
      if (has(n)) words[n / 64] ^= std::uint64_t{1} << n % 64;
      while (!words.empty() && words.back() == 0) words.pop_back();
    }
    absl::InlinedVector<std::uint64_t, 2> words;
  };

  struct Record {
    Access access;
    Set before;
    std::uint64_t step;
  };

  [[nodiscard]] const Grid& grid() const { return holders_->launch.grid; }
  [[nodiscard]] std::uint32_t holder(Holder kind, std::uint64_t a, std::uint64_t b = 0,
                                     std::uint64_t c = 0) const;
  [[nodiscard]] std::uint32_t cellHolder(std::uint64_t item, Cell cell, ir::Scope level) const;
  [[nodiscard]] bool isAnonymous(const Access& access) const;
  void noticeReturns(const Access& access) const;
  void pass(std::uint32_t from, std::uint32_t to, std::uint8_t spaces);

  Holders* holders_;
  std::vector<Record> records_;  ///< Sorted by who did what, so that order leaves no trace.
};

}  // namespace clprove::explore
