#pragma once

#include "capture/layer/layer.hpp"

namespace clprove::capture {

/// The Build of a program on a device, in the journal.
BlobName buildOf(cl_program program, cl_device_id device);

}  // namespace clprove::capture
