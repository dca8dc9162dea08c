#include "capture/layer/waiting.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "capture/layer/handle.hpp"

namespace clprove::capture {
namespace {

using namespace std::chrono_literals;

/// A callback that takes longer may be waiting for a lock that this thread's caller holds.
constexpr auto kPatienceWithCallback = 500ms;
/// The layer's own kernel is worth more, and may first have to be compiled.
constexpr auto kPatienceOnOwnQueue = 10s;
/// The last resort, against a kernel that waits for the host in a way that OpenCL does not offer.
constexpr auto kPatienceWithDevice = 60s;

struct Obstacle {
  std::shared_ptr<Handle<cl_event>> event;
  std::string reason;
  std::shared_ptr<std::string> target;  ///< Of a copy that was given up, and is still to write it.
};

struct Obstacles {
  std::mutex mutex;
  std::vector<Obstacle> open;
  std::atomic<unsigned> callbacksBegun;
  std::atomic<unsigned> callbacksEnded;
};

thread_local unsigned callbackDepth = 0;

/// Negative if the command failed.
cl_int stateOf(cl_event event) {
  return property<cl_int>(next().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

void addObstacle(cl_event event, std::string reason, std::shared_ptr<std::string> target) {
  next().clRetainEvent(event);
  Obstacle obstacle{std::make_shared<Handle<cl_event>>(event, next().clReleaseEvent),
                    std::move(reason), std::move(target)};
  auto& obstacles = immortal<Obstacles>();
  const std::lock_guard lock(obstacles.mutex);
  obstacles.open.push_back(std::move(obstacle));
}

/// Why the wait was given up; empty once the event has come.
std::string await(cl_event event, bool isProgramsQueue) {
  const Obstacles& obstacles = immortal<Obstacles>();
  const auto start = std::chrono::steady_clock::now();
  auto lastProgress = start;
  for (unsigned ended = obstacles.callbacksEnded; stateOf(event) > CL_COMPLETE;) {
    const auto now = std::chrono::steady_clock::now();
    const unsigned endedBefore = std::exchange(ended, obstacles.callbacksEnded);
    if (ended != endedBefore || ended == obstacles.callbacksBegun) lastProgress = now;
    if (now - lastProgress > (isProgramsQueue ? kPatienceWithCallback : kPatienceOnOwnQueue))
      return "an event callback held up the device";
    if (now - start > kPatienceWithDevice) return "the device was busy for over a minute";
    if (std::string reason = isProgramsQueue ? obstacleToWaiting() : ""; !reason.empty())
      return reason;
    std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>((now - start) / 8, 10ms));
  }
  return "";
}

/// `enqueue` starts a copy to the memory that it is given, and leaves its event.
template <class Enqueue>
Copy copyBy(cl_command_queue queue, std::size_t size, bool isProgramsQueue,
            const Enqueue& enqueue) {
  constexpr const char* kRefusal = "the driver would not copy a buffer";
  const auto target = std::make_shared<std::string>(size, '\0');
  cl_event event = nullptr;
  if (enqueue(target->data(), &event) != CL_SUCCESS) return {.omission = kRefusal};
  const Handle owner(event, next().clReleaseEvent);
  next().clFlush(queue);
  if (const std::string reason = await(event, isProgramsQueue); !reason.empty()) {
    addObstacle(event, reason, target);
    return {.omission = reason};
  }
  if (next().clWaitForEvents(1, &event) != CL_SUCCESS) return {.omission = kRefusal};
  return {std::move(*target)};
}

}  // namespace

std::string obstacleToWaiting() {
  if (callbackDepth > 0) return "the launch was made in an event callback";
  auto& obstacles = immortal<Obstacles>();
  // The driver may hold a lock of its own around a callback, so it is not called under ours.
  while (true) {
    std::unique_lock lock(obstacles.mutex);
    if (obstacles.open.empty()) return "";
    const Obstacle last = obstacles.open.back();
    lock.unlock();
    if (stateOf(*last.event) > CL_COMPLETE) return last.reason;
    lock.lock();
    if (!obstacles.open.empty() && obstacles.open.back().event == last.event)
      obstacles.open.pop_back();
    lock.unlock();
  }
}

void avoidWaitingFor(cl_event event, std::string reason) {
  addObstacle(event, std::move(reason), nullptr);
}

InCallback::InCallback() {
  ++callbackDepth;
  ++immortal<Obstacles>().callbacksBegun;
}

InCallback::~InCallback() {
  --callbackDepth;
  ++immortal<Obstacles>().callbacksEnded;
}

Copy copySpan(cl_command_queue queue, const Span& span, WaitList wait) {
  const cl_icd_dispatch& cl = next();
  // Their commands may not have been sent to the device yet.
  for (cl_uint i = 0; wait.events != nullptr && i < wait.count; ++i)
    if (auto* other =
            property<cl_command_queue>(cl.clGetEventInfo, wait.events[i], CL_EVENT_COMMAND_QUEUE))
      cl.clFlush(other);
  return copyBy(queue, span.bytes, true, [&](char* target, cl_event* event) {
    if (span.shared != nullptr)
      return cl.clEnqueueSVMMemcpy(queue, CL_FALSE, target, span.shared + span.offset, span.bytes,
                                   wait.count, wait.events, event);
    if ((property<cl_mem_flags>(cl.clGetMemObjectInfo, span.object, CL_MEM_FLAGS) &
         (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0)
      return cl.clEnqueueReadBuffer(queue, span.object, CL_FALSE, span.offset, span.bytes, target,
                                    wait.count, wait.events, event);
    auto* context = property<cl_context>(cl.clGetMemObjectInfo, span.object, CL_MEM_CONTEXT);
    const Handle copy(cl.clCreateBuffer(context, CL_MEM_READ_WRITE, span.bytes, nullptr, nullptr),
                      cl.clReleaseMemObject);
    cl_event copied = nullptr;
    const cl_int status = cl.clEnqueueCopyBuffer(queue, span.object, copy, span.offset, 0,
                                                 span.bytes, wait.count, wait.events, &copied);
    const Handle owner(copied, cl.clReleaseEvent);
    if (status != CL_SUCCESS) return status;
    return cl.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, span.bytes, target, 1, &copied, event);
  });
}

Copy copyOwnBuffer(cl_command_queue queue, cl_mem buffer, std::size_t bytes) {
  return copyBy(queue, bytes, false, [&](char* target, cl_event* event) {
    return next().clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, bytes, target, 0, nullptr, event);
  });
}

}  // namespace clprove::capture
