#pragma once

#include <string>

#include "capture/layer/memory.hpp"

/// The layer copies buffers around a launch, and so waits where the program does not. That must
/// never keep the program from doing what the device, in turn, waits for.
namespace clprove::capture {

struct WaitList {
  cl_uint count = 0;
  const cl_event* events = nullptr;
};

struct Copy {
  std::string bytes;
  std::string omission;  ///< Why there are none.
};

/// Why this thread must not wait for one of the program's queues now; empty if it may.
std::string obstacleToWaiting();

/// The event is an obstacle until it is complete.
void avoidWaitingFor(cl_event event, std::string reason);

/// Marks the thread that runs one of the program's event callbacks.
class InCallback {
 public:
  InCallback();
  ~InCallback();
  InCallback(const InCallback&) = delete;
  InCallback& operator=(const InCallback&) = delete;
};

/// Waits for the events and for the queue, and copies the bytes of a span that is no image. It
/// stops waiting when an obstacle comes up, or when the device seems to be stuck.
Copy copySpan(cl_command_queue queue, const Span& span, WaitList wait);

/// The same for a queue of the layer's own, which no obstacle concerns.
Copy copyOwnBuffer(cl_command_queue queue, cl_mem buffer, std::size_t bytes);

}  // namespace clprove::capture
