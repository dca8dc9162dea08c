#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "explore/ordering/knowledge.hpp"
#include "explore/ordering/total_order.hpp"

namespace clprove::explore {

/// A part of a state that other states may share, made its own so that it can change.
template <typename Part>
Part& own(std::shared_ptr<Part>& part) {
  if (part.use_count() != 1) part = part ? std::make_shared<Part>(*part) : std::make_shared<Part>();
  return *part;
}

/// What a work-item knows beyond its group.
struct ItemOrder {
  std::array<Knowledge, kSpaceCount> known;
  Handovers fenced;              ///< What its release fences leave with each later store.
  Handovers pending;             ///< What it has read, for its later acquire fences.
  std::uint32_t lastEvent = 0;   ///< In the TotalOrder; 0 for none.
  std::array<BitSet, 2> fences;  ///< By space: those of its events that are fences for it.
};

struct GroupOrder {
  std::array<Knowledge, kSpaceCount> known;  ///< By all of it.
  std::map<std::uint32_t, ItemOrder> items;  ///< By index.
  std::vector<std::uint32_t> open;           ///< Its Bundles that no barrier has ordered yet.
};

/// A store to an atomic cell, which loads may go on reading after later ones.
struct Message {
  static constexpr std::uint64_t kNobody = ~std::uint64_t{0};
  static constexpr std::uint64_t kSeveral = kNobody - 1;
  struct Author {
    std::uint64_t item = kNobody;
    std::uint32_t pc = 0;
  };

  /// What came next in the order.
  struct Sequel {
    bool isUpdate = false;
    std::optional<term::Op> redo;
    friend auto operator<=>(const Sequel&, const Sequel&) = default;  // NOLINT
  };

  /// Set if it is of the *past*: it stands for all stale messages with its value and this sequel.
  std::optional<Sequel> past;
  Value value;            ///< Not kept for the latest, which is in the cell's Storage.
  bool isUpdate = false;  ///< It has read the message before it.
  /// For an update whose result nobody uses, until its own value is read: how to redo it on another
  /// value. Const stands for an exchange.
  std::optional<term::Op> redo;
  Value operand;
  Handovers released;                 ///< By its own work-item.
  Handovers handovers;                ///< By all the release sequences that it is part of.
  bool continuesOwn = false;          ///< A store that carries on its own work-item's sequence.
  std::uint64_t acquirers = kNobody;  ///< The group that may have acquired from it.
  bool isAcquiredAtOnce = false;      ///< Before its reader has done anything that others can see.
  std::uint64_t writer = kNobody;     ///< Where that can matter.
  Author author;                      ///< For reports.
  /// The events of the TotalOrder that come before later stores, and after earlier accesses.
  BitSet sources;
  BitSet targets;
};

/// The stores to a cell in their modification order.
using Messages = std::vector<std::shared_ptr<Message>>;

/// The part of a state that the memory model keeps.
struct Ordering {
  /// Who knows something, as a name, and what.
  struct Holding {
    std::uint32_t holder;
    Knowledge knowledge;
  };

  /// Replaces each Knowledge that `concerns`. False if there is none.
  bool edit(const std::function<bool(const Knowledge::Contents&)>& concerns,
            const std::function<void(Knowledge::Contents&)>& change);
  /// Takes marks out of all Knowledge. False if none held any.
  bool forget(const BitSet& marks);
  /// Makes each work-item forget what it does not know in another state of this shape too:
  /// accesses, and that the past of a cell is over. False if there is nothing.
  bool knowNoMoreThan(Names& names, const std::vector<Holding>& other);
  /// Appends all but knowledge to `shape`, and gives that in the order of its holders.
  std::vector<Holding> describe(Names& names, Words& shape) const;

  std::vector<std::shared_ptr<GroupOrder>> groups;  ///< As in State; null if it knows nothing.
  std::vector<std::shared_ptr<Messages>> cells;     ///< Null before the first atomic.
  std::shared_ptr<TotalOrder> totalOrder;
  BitSet bundles;     ///< Those that have happened and may still race.
  BitSet earlyLoads;  ///< Those that a store may still show to have been too early.
};

}  // namespace clprove::explore
