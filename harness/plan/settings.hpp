#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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
  /// For each float that must equal another, and has none of its own.
  std::optional<term::Tolerance> tolerance;
  bool allSchedules = false;
  bool strict = false;
  bool audit = false;
  std::optional<std::uint32_t> subGroupSize;  ///< Each power of two up to 64, if not set.
  std::uint32_t lockStep = 1;  ///< So many neighbours in a group are assumed to run in lock step.
  std::vector<Waiver> waivers;
  std::string dumpSmtDirectory;
  std::uint64_t seed = 0;
  double timeoutSeconds = 300;
  std::uint64_t maxMemoryMib = 8192;

  // These do not change what a verdict means, and are not saved.
  std::vector<std::string> disabled;  ///< Names of Techniques.
  bool stats = false;

  [[nodiscard]] bool disables(std::string_view technique) const {
    for (const std::string& name : disabled) {
      if (name == technique) return true;
    }
    return false;
  }
};

}  // namespace clprove::plan
