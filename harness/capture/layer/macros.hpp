#pragma once

#include "capture/layer/layer.hpp"

namespace clprove::capture {

/// The units as `device` builds them. It learns the device's macros by running a kernel that spells
/// them out, in a context of its own.
Build buildOn(cl_device_id device, std::vector<Unit> units);

}  // namespace clprove::capture
