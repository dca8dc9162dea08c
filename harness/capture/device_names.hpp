#pragma once

#include <set>
#include <string>

#include "capture/records.hpp"

namespace clprove::capture {

/// The names that are reserved for a device's own macros, and that the conditionals of the unit may
/// test: directly, through its macros and -D options, or by pasting.
std::set<std::string> deviceNames(const Unit& unit);

}  // namespace clprove::capture
