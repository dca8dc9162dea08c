#pragma once

#include "prove/tiny_kernels.hpp"

namespace clprove::testing {

/// Two or three work-items, in one group or several, each with a few atomics and fences of any
/// order and scope, on global and local cells. What they read ends in `out`.
TinyKernel tinyLitmusKernel(std::uint64_t seed, const std::string& name);
/// Groups that take a lock, count themselves or wait in a chain, with orders that are sometimes too
/// weak and sections that sometimes do not commute or suit only some groups.
TinyKernel tinyProtocolKernel(std::uint64_t seed, const std::string& name);
/// Groups that pass a barrier, take a lock or hand data over twice, with faults of those kinds.
TinyKernel tinyTwoRoundKernel(std::uint64_t seed, const std::string& name);
/// Two pairs of groups, each with a lock or a counter, whose sections sometimes meet, or of which
/// one waits for the other.
TinyKernel tinyTwoSetKernel(std::uint64_t seed, const std::string& name);
/// A producer, a consumer, and a third party that may change their flag. They synchronise by orders
/// or by fences, wait by loads or by updates, and sometimes repeat an access after its release.
TinyKernel tinyRelayKernel(std::uint64_t seed, const std::string& name);
/// Two groups of two that go round the loop of a lock or a chain together, with barriers that are
/// sometimes missing or too weak.
TinyKernel tinyGroupWaitKernel(std::uint64_t seed, const std::string& name);
/// Nine groups, of which some neighbours or the two at the ends hand data over, sometimes unsafely.
TinyKernel tinyHandoverKernel(std::uint64_t seed, const std::string& name);

}  // namespace clprove::testing
