#pragma once

#include <cstdint>
#include <string>

namespace clprove::testing {

/// A kernel whose loops and launch follow the scalars `n` and `m`. It is correct but for a few
/// slips.
struct LoopKernel {
  std::string source;
  std::string flags;  ///< All but the values of `n` and `m`.
};

LoopKernel loopKernel(std::uint64_t seed);

/// A correct loop with one fault, which needs a far iteration or an index that wraps.
struct PlantedFault {
  std::string correct;
  std::string faulty;
  std::string flags;
};

PlantedFault plantedFault(std::uint64_t seed);

}  // namespace clprove::testing
