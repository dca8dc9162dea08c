#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/finding.hpp"

namespace clprove::plan {

struct Waiver {
  Kind kind = Kind::DataRace;
  std::optional<SourceLocation> line;  ///< Everywhere, if not set. The column is ignored.
};

/// How a plan is checked.
struct Settings {
  bool exactFloats = false;
  bool allSchedules = false;
  bool strict = false;
  bool audit = false;
  std::optional<std::uint32_t> subGroupSize;  ///< Each power of two up to 64, if not set.
  std::vector<Waiver> waivers;
  std::string dumpSmtDirectory;
  std::uint64_t seed = 0;
  double timeoutSeconds = 300;
  std::uint64_t maxMemoryMib = 8192;
};

}  // namespace clprove::plan
