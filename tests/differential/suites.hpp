#pragma once

#include <string>
#include <vector>

#include "launch.hpp"
#include "probes.hpp"

namespace clprove::test {

/// How far past its own operands a work-item may read.
inline constexpr unsigned kMostLanes = 16;

/// Put before a source, it makes EITHER(built-in, definition) choose the definition on PoCL.
inline constexpr const char* kEither =
    "#ifdef ON_POCL\n"
    "#define EITHER(builtin, definition) definition\n"
    "#else\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define EITHER(builtin, definition) builtin\n"
    "#endif\n";

/// A kernel in which work-item i tries probes on the operands from position i on. Its buffers
/// are the three operands, a cell to work on for each work-item, and the results.
struct Suite {
  std::string name;
  NumberType type;
  std::string source;
  std::vector<std::string> options;
  plan::Extent group{1, 1, 1};
  std::vector<Probe> slots;  ///< What a work-item writes, a lane each.

  [[nodiscard]] std::uint64_t groupSize() const { return group[0] * group[1] * group[2]; }
  [[nodiscard]] Launch launch(std::uint64_t groups) const;
};

/// Each type is tried as a scalar and in one vector width; the seed says which.
std::vector<Suite> suites(std::uint64_t seed);

/// A launch for built-ins that are no function of a few operands. It is safe for every input, and
/// its result is the same on every device, unless a float is NaN.
struct Scenario {
  std::string name;
  Launch launch;
};

std::vector<Scenario> scenarios(std::uint64_t seed);

}  // namespace clprove::test
