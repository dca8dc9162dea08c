#pragma once

#include <cstdint>

#include "explore/session.hpp"
#include "explore/value.hpp"

namespace clprove::explore {

/// A 64-bit offset as `base + position`, modulo 2^64. Offsets with one base can be compared by
/// their positions alone; a concrete offset has no base.
struct AddressForm {
  term::Term base = term::kNone;
  std::int64_t position = 0;
};

AddressForm splitAddress(Session& session, Value offset);

/// The offset as its form spells it, so that equal addresses tend to be equal terms.
Value canonicalAddress(Session& session, Value offset);

/// `offset >> shift` for an offset that is a multiple of 2^shift, undoing the multiplication that
/// made it where that loses nothing.
term::Term cellIndex(Session& session, term::Term offset, unsigned shift);

}  // namespace clprove::explore
