#pragma once

#include <cstdint>

#include "model/recording.hpp"

namespace clprove::model {

/// Claims that the launches leave an input buffer as it was.
void claimUnchanged(Recording& recording, std::uint32_t buffer);

}  // namespace clprove::model
