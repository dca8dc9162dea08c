#pragma once

#include "summary/safety/doubt.hpp"

/// Counters. If all that changes a global buffer are atomic additions that are never negative, and
/// all of them together cannot make a cell wrap, then each reserves a range of its own between the
/// cell's first value and that plus the total.
namespace clprove::summary {

/// Fills in Knowledge::tickets, once the invariants are proved.
void findTickets(Knowledge& knowledge);

/// That the ranges are disjoint which one work-item has reserved on its way to `a`, and another on
/// its way to `b`.
std::vector<Formula> ticketsApart(Knowledge& knowledge, const Access& a, const Access& b,
                                  OtherItem& other);

}  // namespace clprove::summary
