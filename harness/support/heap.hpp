#pragma once

namespace clprove {

/// Asks for huge pages under what this process allocates from now on. A large check touches its
/// memory in small blocks and in no order, so page faults and misses of the TLB otherwise grow
/// faster than its work. Memory is no longer returned to the system, so call it only in a process
/// that ends with its job.
void useHugePagesForHeap();

}  // namespace clprove
