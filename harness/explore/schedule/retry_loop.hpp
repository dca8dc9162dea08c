#pragma once

#include "explore/schedule/atomics.hpp"

namespace clprove::explore {

/// What a compare-and-swap retry loop does to its cell: `old` becomes `updated`.
struct RetriedUpdate {
  term::Term old;  ///< An unknown.
  term::Term updated;
  term::Term proceeds = term::kTrue;  ///< Otherwise the loop gives up, and `updated` is `old`.
};

/// Recognises a loop whose only effect is `cell = f(cell)`, at its compare-and-swap.
///
/// It lets the attempt fail twice, with unknown values in the cell. If each failure leads back to
/// the same instruction on the same cell, changes nothing shared and leaves the same state but for
/// the value now expected, then any number of failures is like none. The work-item is then left at
/// an attempt that expects `old`. Otherwise its state means nothing, and the run must start again.
///
/// The loop may give up on seeing certain values, as one for a maximum does. That is an update
/// which changes nothing.
std::optional<RetriedUpdate> summariseRetryLoop(Launch& launch, Interpreter& interpreter,
                                                WorkItem& item, const Place& place);

/// The operator by which an update commutes with others of the same, over the reals for floats.
std::optional<term::Op> commutingOpOf(term::Store& terms, const RetriedUpdate& update);

}  // namespace clprove::explore
