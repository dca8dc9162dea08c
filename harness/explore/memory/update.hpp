#pragma once

#include <optional>

#include "term/store.hpp"

namespace clprove::explore {

/// A cell's new value as a function of its old one: `value`, with the old one in place of `hole`.
///
/// `a[i] += v` at a symbolic `i` is kept in this form so that each cell `k` becomes
/// `a[k] + (i == k ? v : 0)`, a sum that normal forms and Z3 both handle, and not a choice among
/// all cells nested inside each cell.
struct Update {
  term::Term value = term::kNone;
  term::Term hole = term::kNone;  ///< kNone if the old value plays no part.

  /// `value` as an update of `old`, if `old` is one of its operands or lies just below them.
  static Update of(const term::Store& terms, term::Term value, term::Term old);

  /// The cell after the update, which takes place if `hit` holds.
  term::Term apply(term::Store& terms, term::Term hit, term::Term old) const;
};

}  // namespace clprove::explore
