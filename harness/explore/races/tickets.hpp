#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

#include "explore/launch.hpp"

namespace clprove::explore {

/// An address as a function of one ticket.
struct TicketShape {
  term::Term address = term::kNone;  ///< With `placeholder` for the ticket.
  term::Term placeholder = term::kNone;
  std::uint32_t permutation = 0;  ///< From 1; 0 for an address that has no ticket.
};

/// Uses the fact that the tickets of one permutation differ. One question about two unknown
/// tickets then stands for all pairs, which together would be a pigeonhole problem.
class TicketAddresses {
 public:
  explicit TicketAddresses(const Launch& launch) : launch_(launch) {}

  /// The one ticket that an offset rests on, and how; kNone if it rests on none or on several.
  std::pair<term::Term, TicketShape> shapeOf(Value offset) const;
  /// Whether accesses of these shapes overlap only if they have the same ticket.
  bool keepApart(const TicketShape& a, unsigned sizeOfA, const TicketShape& b, unsigned sizeOfB);

 private:
  const Launch& launch_;
  std::map<std::tuple<term::Term, unsigned, term::Term, unsigned>, bool> apart_;
};

/// The one ticket, of a permutation or (0) of any, that the terms rest on; kNone if they rest on
/// none or on several.
term::Term soleTicket(const Launch& launch, std::vector<term::Term> roots,
                      std::uint32_t permutation = 0);
/// A stand-in for any ticket of the same counter.
term::Term placeholderFor(term::Store& terms, term::Term ticket);

}  // namespace clprove::explore
