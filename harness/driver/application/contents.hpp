#pragma once

#include <set>
#include <string>

#include "driver/application/launch_proof.hpp"

namespace clprove::driver {

/// The parameters whose captured contents a proof may take for granted; "all" stands for each.
using Trust = std::set<std::string>;

/// Starts the assumption that a buffer is trusted, which goes on with its name.
inline constexpr std::string_view kTrustAssumption = "the program's own contents are in ";

struct Decision {
  plan::Result result;
  /// Set if the launch is safe with these buffers as the program supplied them, trusted or not.
  std::optional<Pins> safeWith;
};

/// Proves a recorded launch for all contents of its buffers. If that fails, it finds out whether
/// the contents that the program supplied are safe, and which buffers that rests on.
Decision decideRecorded(const prove::Task& task, const Recorded& recorded, const Trust& trust);

}  // namespace clprove::driver
