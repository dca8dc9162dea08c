#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "explore/memory/memory.hpp"
#include "explore/ordering/atomic_uses.hpp"
#include "explore/ordering/happens_before.hpp"

namespace clprove::explore {

/// One atomic operation, once it has been given its place.
struct Operation {
  Synchroniser synchroniser;
  std::uint32_t pc = 0;
  std::uint32_t cell = 0;
  std::uint32_t position = 0;  ///< Of the message that it reads, or that its store follows.
  bool reads = false;
  bool usesValue = false;
  std::optional<Value> stored;
  bool keepsValue = false;       ///< It is an update that stores what it has read.
  bool isObserved = false;       ///< Its own access is handed to whoever reads it, as in CUDA.
  std::optional<term::Op> redo;  ///< See Message.
  Value operand;
};

/// The messages of the atomic cells, and the rules of coherence.
///
/// An operation may take any position from the latest message that happens before it. It reads only
/// what has been stored already, which leaves out load buffering. But an update whose result is not
/// used may be redone after another that comes later, for as long as nobody can have noticed.
class ModificationOrder {
 public:
  struct Cell {
    std::uint32_t region = 0;
    SpaceIndex space = 0;
    std::uint64_t group = 0;  ///< If it is local.
    std::uint64_t offset = 0;
    term::Type type;
    bool isUsedPlainly = false;  ///< Some schedule has overwritten it.
    std::set<term::Op> redos;    ///< Of all updates that some schedule could redo.
  };

  ModificationOrder(Launch& launch, const AtomicUses& uses, HappensBefore& happensBefore)
      : launch_(launch), context_(launch.context), uses_(uses), happensBefore_(happensBefore) {}

  /// The offset must be concrete. May throw Restart.
  std::uint32_t numberOf(std::uint64_t item, const Place& place, term::Type type);
  [[nodiscard]] const Cell& cell(std::uint32_t number) const { return cells_[number]; }
  [[nodiscard]] const Messages& messagesOf(const Ordering& ordering, std::uint32_t cell) const;
  [[nodiscard]] std::uint32_t oldestFor(std::uint64_t item, std::uint32_t cell) const;

  [[nodiscard]] bool leavesMessage(const Operation& operation) const;
  /// Whether the updates that follow its position leave room for it. May throw Restart.
  [[nodiscard]] bool fits(const Operation& operation) const;
  /// False only if they would leave none even if nobody had read them. It must not be the latest.
  [[nodiscard]] bool mayFitUnread(const Operation& operation) const;
  /// The first half, before the access is recorded. False if the TotalOrder forbids it.
  bool read(const Operation& operation);
  /// The cell's latest value once the operation is done, which was `latest` before.
  [[nodiscard]] Value latestAfter(const Operation& operation, Value latest) const;
  /// The second half. Whoever reads the store learns `itself`, with no need to acquire.
  void write(const Operation& operation, Value latest, const Knowledge& itself);
  void fence(const Synchroniser& fence);
  /// A plain store happens before or after each atomic, or races, so it ends all that went before.
  void overwrite(const Access& access);
  /// Forgets the messages of each cell before the oldest position that anybody may take.
  void forgetOld(Ordering& ordering, const std::function<std::uint32_t(std::uint32_t)>& oldest);
  /// Replaces the stale messages by their values, in no order and with nothing to hand over, and
  /// lets all who do not know the latest message read any of them. States then do not differ in who
  /// came when. That is exact for as long as the past only keeps work-items waiting, and no store
  /// continues a release sequence but those of the work-items for which it `keepsHead`.
  void summarisePast(Ordering& ordering, const std::function<bool(std::uint64_t)>& keepsHead);
  /// For when it does more. Throws Restart.
  [[noreturn]] void recallPast(std::uint32_t cell) const;

  /// A store has ended a release sequence on which a reader may have relied.
  bool hasBrokenReliance = false;
  bool hasSeveralCells = false;  ///< Coherence alone makes one sequentially consistent.

 private:
  using CellKey = std::tuple<std::uint32_t, std::uint64_t, std::uint64_t, std::uint32_t>;

  [[nodiscard]] const Messages& messagesOf(std::uint32_t cell) const {
    return messagesOf(happensBefore_.ordering(), cell);
  }
  Messages& ownMessages(std::uint32_t cell);
  /// Whether it may acquire what it reads, where a later store could change that.
  [[nodiscard]] bool mayAcquire(const Operation& operation) const;
  void markAcquirer(Message& message, const Operation& operation);
  [[nodiscard]] std::vector<Value> redone(const Operation& operation) const;
  void inherit(Message& message, const Message& before) const;
  /// Recalls the past if the store may continue a sequence whose head has been forgotten.
  void requireOwnHeads(const Message& store, const Message& before, std::uint32_t cell) const;
  void inheritFrom(Messages& messages, std::size_t first);
  void see(const Operation& operation, std::uint32_t position);
  std::uint32_t addEvent(const Synchroniser& one);
  [[nodiscard]] BitSet sourcesOf(const Synchroniser& one) const;
  bool constrain(const Operation& operation);
  void shift(Ordering& ordering, std::uint32_t cell, std::uint32_t from, std::int64_t by);

  Launch& launch_;
  Context& context_;
  const AtomicUses& uses_;
  HappensBefore& happensBefore_;
  std::map<CellKey, std::uint32_t> numbers_;  ///< By region, group if it is local, offset and size.
  std::vector<Cell> cells_;
  Messages untouched_{std::make_shared<Message>()};
};

}  // namespace clprove::explore
