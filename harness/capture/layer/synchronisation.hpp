#pragma once

#include "capture/command_order.hpp"
#include "capture/layer/waiting.hpp"

namespace clprove::capture {

/// Enters a command that the driver has accepted into the order of this process, and journals its
/// hazards. `event` is where the program asked for the command's event, if it did.
void noteCommand(cl_command_queue queue, Enqueued command, WaitList wait, const cl_event* event);

}  // namespace clprove::capture
