#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "explore/memory/backing.hpp"
#include "explore/memory/cell_pages.hpp"
#include "explore/memory/update.hpp"

namespace clprove::explore {

/// The contents of one object, exact to the byte. Callers check bounds first.
///
/// Contents are kept in cells of one size, which shrinks if a narrower access comes. Writes at
/// symbolic addresses wait in a log, since most are never read; a read spreads them over the cells
/// that they may hit, or looks through the log if there are too many of those.
class Storage {
 public:
  /// The cells first, first + stride, ... that a symbolic index may name.
  struct Candidates {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::uint64_t stride = 1;
  };
  struct LoggedWrite {
    term::Term guard;
    term::Term index;
    Update update;
    Candidates candidates;
  };

  explicit Storage(const Backing& backing) : backing_(&backing), shift_(backing.cellShift) {}

  /// Forgets all that was written; the object is a new instance.
  void reset(std::uint64_t instance);
  /// The same, but only where `guard` holds.
  void resetWhere(term::Term guard, std::uint64_t instance);

  /// Whether an access is to exactly one up-to-date cell, which `at` and `set` then reach.
  [[nodiscard]] bool isOneCell(std::uint64_t offset, unsigned bytes) const {
    return bytes == 1U << shift_ && (offset & (bytes - 1)) == 0 && log_.empty();
  }
  [[nodiscard, gnu::always_inline]] Value at(std::uint64_t offset) const {
    return cell(offset >> shift_);
  }
  void set(std::uint64_t offset, Value value) { put(offset >> shift_, value); }

  /// The result is right wherever `guard` holds.
  Value read(Value offset, term::Type type, term::Term guard);
  void write(Value offset, term::Type type, Value value, term::Term guard);
  /// Updates a cell without reading it. False if the update is not of exactly one cell.
  bool modify(Value offset, Update update, term::Term guard);

  [[nodiscard]] const std::vector<LoggedWrite>& log() const { return log_; }
  /// Puts another write, to the same effect, in the place of a logged one.
  void rewrite(std::size_t entry, term::Term guard, term::Term index, Update update) {
    log_[entry] = {guard, index, update, candidatesOf(index, guard)};
    lastRead_ = {};
  }

  /// Makes `nextWritten` meet every cell that may have been written. False if there is no telling.
  bool listWrites();
  /// The offset of the first written cell that starts at or after `offset`, or kEnd.
  [[nodiscard]] std::uint64_t nextWritten(std::uint64_t offset) const {
    const std::uint64_t index = written_.next((offset + cellBytes() - 1) >> shift_);
    return index == CellPages::kEnd ? kEnd : index << shift_;
  }
  static constexpr std::uint64_t kEnd = ~std::uint64_t{0};
  [[nodiscard]] unsigned cellBytes() const { return 1U << shift_; }
  [[nodiscard]] const Backing& backing() const { return *backing_; }

  /// Appends words that tell this state from every other.
  void describe(std::vector<std::uint64_t>& key) const;
  /// Whether `relate` holds for each pair of corresponding cells.
  bool matches(const Storage& other, const std::function<bool(Value, Value)>& relate) const;
  /// Whether the other has all that has been written here, and perhaps more.
  [[nodiscard]] bool isPartOf(const Storage& other) const;

 private:
  [[nodiscard, gnu::always_inline]] Value cell(std::uint64_t index) const {
    if (const std::optional<Value> value = written_.find(index)) return *value;
    return shift_ == backing_->cellShift ? backing_->cell(instance_, index) : initialPart(index);
  }
  void put(std::uint64_t index, Value value) {
    lastRead_ = {};
    written_.set(index, value, backing_->size >> shift_);
  }

  [[nodiscard]] Context& context() const { return backing_->context; }
  [[nodiscard]] term::Type cellType() const;
  [[nodiscard]] Value initialPart(std::uint64_t index) const;
  [[nodiscard]] Value part(Value whole, unsigned wholeBytes, unsigned number) const;
  template <typename Visit>
  void forEachWritten(const Visit& visit) const;
  void fitCellsTo(Value offset, unsigned bytes);
  Value indexOf(Value offset, unsigned number) const;
  Candidates candidatesOf(term::Term index, term::Term guard) const;
  bool spreadLog(std::uint64_t mostCandidates);
  Value readCell(Value index, term::Term guard);
  term::Term anyOf(const std::vector<std::uint64_t>& cells);
  term::Term chooseCell(term::Term index, term::Term guard);
  void writeCell(Value index, Value value, term::Term guard);

  const Backing* backing_;
  std::uint64_t instance_ = 0;
  unsigned shift_;
  CellPages written_;
  std::vector<LoggedWrite> log_;
  /// The latest read at a symbolic index, while it is current.
  struct {
    term::Term index = term::kNone;
    term::Term value = term::kNone;
    term::Term guard = term::kNone;
  } lastRead_;
};

}  // namespace clprove::explore
