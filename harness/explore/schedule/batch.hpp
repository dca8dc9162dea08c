#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "explore/launch.hpp"
#include "explore/order/laws.hpp"
#include "explore/schedule/atomics.hpp"

namespace clprove::explore {

/// The atomics that nothing orders on one cell, or, if they are scattered, on one object.
struct Batch {
  struct Draw {
    std::uint64_t item;
    Value offset;
    term::Term guard;
    term::Term rank = term::kNone;    ///< Its ticket.
    term::Term result = term::kNone;  ///< Where it has no ticket.
    term::Term amount = term::kNone;  ///< Of an addition.
    /// For an attempt to be the first to change the cell: that it was.
    term::Term isFirst = term::kNone;
    /// What such attempts must share: the value that a swap expects, or that an exchange stores.
    std::pair<ir::AtomicOp, Value> contest{};
    bool modifies = true;
    Law law;
  };

  OrderModel* model = nullptr;
  bool isLocal = false;
  std::uint64_t group = 0;
  bool spansGroups = false;
  term::Type type;
  term::Term base = term::kNone;     ///< The cell before the batch.
  term::Term current = term::kNone;  ///< The cell as the batch last left it.
  /// For a scattered batch: the object before it, and how many plain writes that had seen.
  std::optional<Storage> before;
  std::uint64_t plainWrites = 0;
  /// How all updates so far commute: by an operator, or (Const) by storing one value.
  std::optional<term::Op> op;
  term::Term stored = term::kNone;
  bool isMixed = false;
  std::uint32_t number = 0;  ///< From Laws::open.
  bool usesLaw = false;
  bool hasTickets = false;
  std::vector<Draw> draws;
};

/// The law that an atomic follows if the rest of its batch is like it. `base` is its cell before
/// the batch.
Law lawOf(Context& context, const Batch& batch, const Batch::Draw& draw, const AtomicCall& call,
          term::Term base);
/// Tells the laws of a complete batch. False if its updates do not follow one law.
bool closeLaw(Context& context, const Batch& batch);

/// States that a work-item's ticket comes after its last one.
void constrainNextTicket(Context& context, const Batch& batch, const Batch::Draw& next);
/// States what holds of a complete batch's results in every order.
void constrainResults(Context& context, const Batch& batch);

/// If each ticket of a complete batch leads to the same writes, but for the ticket itself, and no
/// two tickets put different values into one cell, then who drew which makes no difference to the
/// storage, and the writes get the tickets in order.
void numberSymmetricWrites(const Launch& launch, const Batch& batch, Storage& storage);

}  // namespace clprove::explore
