#pragma once

namespace clprove {

/// Throws std::logic_error, which the driver reports as an internal error.
[[noreturn]] void brokenInvariant(const char* condition, const char* file, int line);

}  // namespace clprove

/// States what the code relies on. It is checked in every build: a proof that rests on a broken
/// invariant must not be printed.
#define CLPROVE_ASSERT(...) \
  ((__VA_ARGS__) ? void() : ::clprove::brokenInvariant(#__VA_ARGS__, __FILE__, __LINE__))
