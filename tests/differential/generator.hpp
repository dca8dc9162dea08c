#pragma once

#include <cstdint>
#include <random>

#include "launch.hpp"

namespace clprove::test {

/// A small kernel over the buffers `in` and `out` of `uint`, the same for a seed on every machine.
struct Generated {
  Launch launch;
  bool mayBeFaulty = false;  ///< Otherwise it is safe by construction.
};

/// All names in the source end in the seed, so kernels can share a program.
Generated generateKernel(std::uint64_t seed);

/// The launch with a second kernel in its source, called `name`, that differs in one operator.
Launch withMutant(const Launch& launch, const std::string& name, std::mt19937_64& random);

/// Small, extreme and random cells, so that conditions go both ways.
Memory randomInput(const Launch& launch, std::mt19937_64& random);

}  // namespace clprove::test
