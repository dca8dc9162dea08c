#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "explore/launch.hpp"

namespace clprove::explore {

/// The atomics on one cell that nothing orders.
struct Batch {
  struct Draw {
    std::uint64_t item;
    term::Term guard;
    term::Term rank = term::kNone;    ///< Its ticket.
    term::Term result = term::kNone;  ///< Where it has no ticket.
    term::Term amount = term::kNone;  ///< Of an addition.
    /// For an attempt to be the first to change the cell: that it was.
    term::Term isFirst = term::kNone;
    /// What such attempts must share: the value that a swap expects, or that an exchange stores.
    std::pair<ir::AtomicOp, Value> contest{};
  };

  OrderModel* model = nullptr;
  bool isLocal = false;
  std::uint64_t group = 0;
  bool spansGroups = false;
  term::Type type;
  term::Term base = term::kNone;     ///< The cell before the batch.
  term::Term current = term::kNone;  ///< The cell as the batch last left it.
  /// How all updates so far commute: by an operator, or (Const) by storing one value.
  std::optional<term::Op> op;
  term::Term stored = term::kNone;
  bool isMixed = false;
  std::uint32_t permutation = 0;
  bool hasTickets = false;
  std::vector<Draw> draws;
};

/// States that a work-item's ticket comes after its last one.
void constrainNextTicket(Context& context, const Batch& batch, const Batch::Draw& next);
/// States what holds of a complete batch's results in every order.
void constrainResults(Context& context, const Batch& batch);

/// If each ticket of a complete batch leads to the same writes, but for the ticket itself, then who
/// drew which makes no difference to the storage, and the writes get the tickets in order.
void numberSymmetricWrites(const Launch& launch, const Batch& batch, Storage& storage);

}  // namespace clprove::explore
