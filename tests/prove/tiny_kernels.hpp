#pragma once

#include <cstdint>
#include <string>

namespace clprove::testing {

struct TinyKernel {
  std::string source;
  std::string flags;
};

/// A kernel called `name`, of two to four work-items, with barriers, atomics, locks and, often, a
/// race or a wait that never ends.
TinyKernel tinyConcurrentKernel(std::uint64_t seed, const std::string& name);
/// Two or three work-items whose writes are safe, or not, by what their atomics return.
TinyKernel tinyClaimingKernel(std::uint64_t seed, const std::string& name);

/// A kernel of several groups whose indices are sometimes out of bounds or shared between groups,
/// with a reference that it sometimes equals.
TinyKernel tinyIndexingKernel(std::uint64_t seed, const std::string& name);

/// Cursors that data advances, with a bound that is sometimes one too far.
TinyKernel tinyMergingKernel(std::uint64_t seed, const std::string& name);
/// A loop up to an open `n`, which sometimes goes one too far.
TinyKernel tinyLoopingKernel(std::uint64_t seed, const std::string& name);
/// A result that may depend on the order in which three work-items draw tickets.
TinyKernel tinyTicketKernel(std::uint64_t seed, const std::string& name);

}  // namespace clprove::testing
