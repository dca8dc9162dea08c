#pragma once

#include <cstdint>

#include "model/recording.hpp"

namespace clprove::model {

/// Claims that the launches leave an input buffer as it was.
void claimUnchanged(Recording& recording, std::uint32_t buffer);

/// Names a term that is one cell, perhaps converted, as "out[3]"; any other by its formula.
std::string labelOf(const term::Store& terms, term::Term term);

}  // namespace clprove::model
