#pragma once

#include <cstdint>
#include <string>

namespace clprove::testing {

/// A correct kernel `k` that shares out a fold, a scan, a stencil or a product over `n` and `m`,
/// and its reference `ref`.
struct Decomposition {
  std::string kernel;
  std::string reference;
  std::string flags;  ///< All but the values of `n` and `m`.
};

Decomposition decomposition(std::uint64_t seed);

/// With one token of its body changed, or one index left out.
std::string mutantOf(const std::string& kernel, std::uint64_t seed);

}  // namespace clprove::testing
