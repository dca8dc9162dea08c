// The calls by which a program orders its commands, and learns that they are complete.
#include "capture/layer/synchronisation.hpp"

#include <unistd.h>

#include <memory>
#include <mutex>

namespace clprove::capture {
namespace {

struct Ordering {
  std::mutex mutex;
  CommandOrder order;
  const int process = getpid();
};

template <class Action>
void withOrder(const Action& action) noexcept {
  recording([&] {
    auto& ordering = immortal<Ordering>();
    std::unique_lock lock(ordering.mutex);
    action(ordering.order);
    std::vector<Hazard> hazards = ordering.order.takeHazards();
    lock.unlock();
    for (Hazard& hazard : hazards)
      journal().add({.kind = Event::Kind::Hazard, .hazard = std::move(hazard)});
  });
}

/// Runs after the program's own exit handlers and destructors, which may still wait.
[[gnu::destructor]] void finishOrder() {
  auto& ordering = immortal<Ordering>();
  // A signal handler may call exit while its own thread holds the lock.
  if (ordering.process != getpid() || !ordering.mutex.try_lock()) return;
  ordering.mutex.unlock();
  withOrder([](CommandOrder& order) { order.finish(); });
}

/// The calls of an extension bypass the layer. An event of theirs is taken to follow all that is in
/// its queue, so that it can cause no false alarm.
void adopt(cl_event event) {
  bool isKnown = true;
  withOrder([&](const CommandOrder& order) { isKnown = order.knows(event); });
  if (isKnown) return;
  if (auto* queue =
          property<cl_command_queue>(next().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))
    withOrder([&](CommandOrder& order) { order.enqueue({.queue = queue, .event = event}); });
}

void see(cl_event event) {
  adopt(event);
  withOrder([&](CommandOrder& order) { order.seeEvent(event); });
}

template <auto Entry, class... Arguments>
cl_command_queue createQueue(Arguments... arguments) {
  cl_command_queue queue = (next().*Entry)(arguments...);
  withOrder([&](CommandOrder& order) { order.addQueue(queue); });
  return queue;
}

cl_event createUserEvent(cl_context context, cl_int* status) {
  cl_event event = next().clCreateUserEvent(context, status);
  if (event == nullptr) return event;
  recording([&] { avoidWaitingFor(event, "the launch may wait for a user event"); });
  withOrder([&](CommandOrder& order) { order.addUserEvent(event); });
  return event;
}

/// It is noted first, since another thread may see a command end before the call returns.
cl_int setUserEventStatus(cl_event event, cl_int state) {
  if (state <= CL_COMPLETE) withOrder([&](CommandOrder& order) { order.setUserEvent(event); });
  return next().clSetUserEventStatus(event, state);
}

cl_int finishQueue(cl_command_queue queue) {
  const cl_int status = next().clFinish(queue);
  withOrder([&](CommandOrder& order) { order.seeQueue(queue); });
  return status;
}

cl_int waitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = next().clWaitForEvents(count, events);
  if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    for (cl_uint i = 0; i < count; ++i) see(events[i]);
  return status;
}

cl_int getEventInfo(cl_event event, cl_event_info name, std::size_t size, void* value,
                    std::size_t* sizeNeeded) {
  const cl_int status = next().clGetEventInfo(event, name, size, value, sizeNeeded);
  if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
      *static_cast<const cl_int*>(value) <= CL_COMPLETE)
    see(event);
  return status;
}

/// Only a command that is complete has its times.
cl_int getProfilingInfo(cl_event event, cl_profiling_info name, std::size_t size, void* value,
                        std::size_t* sizeNeeded) {
  const cl_int status = next().clGetEventProfilingInfo(event, name, size, value, sizeNeeded);
  if (status == CL_SUCCESS) see(event);
  return status;
}

struct Callback {
  void (*notify)(cl_event, cl_int, void*);
  void* data;
};

void runCallback(cl_event event, cl_int state, void* given) {
  const std::unique_ptr<Callback> callback(static_cast<Callback*>(given));
  const InCallback mark;
  if (state <= CL_COMPLETE) withOrder([&](CommandOrder& order) { order.seeEvent(event); });
  callback->notify(event, state, callback->data);
}

cl_int setEventCallback(cl_event event, cl_int state, void (*notify)(cl_event, cl_int, void*),
                        void* data) {
  auto* callback = notify != nullptr ? new (std::nothrow) Callback{notify, data} : nullptr;
  if (callback == nullptr) return next().clSetEventCallback(event, state, notify, data);
  if (event != nullptr) adopt(event);
  const cl_int status = next().clSetEventCallback(event, state, runCallback, callback);
  if (status != CL_SUCCESS) delete callback;
  return status;
}

cl_int noteOrdering(cl_int status, cl_command_queue queue, Enqueued::Role role, WaitList wait,
                    const cl_event* event) {
  if (status == CL_SUCCESS) recording([&] { noteCommand(queue, {.role = role}, wait, event); });
  return status;
}

template <auto Entry, Enqueued::Role Role>
cl_int enqueueWithList(cl_command_queue queue, cl_uint count, const cl_event* events,
                       cl_event* event) {
  return noteOrdering((next().*Entry)(queue, count, events, event), queue, Role, {count, events},
                      event);
}

cl_int enqueueMarker(cl_command_queue queue, cl_event* event) {
  return noteOrdering(next().clEnqueueMarker(queue, event), queue, Enqueued::Role::Marker, {},
                      event);
}

cl_int enqueueBarrier(cl_command_queue queue) {
  return noteOrdering(next().clEnqueueBarrier(queue), queue, Enqueued::Role::Barrier, {}, nullptr);
}

cl_int enqueueWait(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return noteOrdering(next().clEnqueueWaitForEvents(queue, count, events), queue,
                      Enqueued::Role::Barrier, {count, events}, nullptr);
}

}  // namespace

void noteCommand(cl_command_queue queue, Enqueued command, WaitList wait, const cl_event* event) {
  command.queue = queue;
  command.isOutOfOrder = (property<cl_command_queue_properties>(next().clGetCommandQueueInfo, queue,
                                                                CL_QUEUE_PROPERTIES) &
                          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  for (cl_uint i = 0; wait.events != nullptr && i < wait.count; ++i) {
    adopt(wait.events[i]);
    command.waits.push_back(wait.events[i]);
  }
  command.event = event != nullptr ? *event : nullptr;
  withOrder([&](CommandOrder& order) { order.enqueue(std::move(command)); });
}

void hookSynchronisation(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  table.clCreateCommandQueue = createQueue<&Table::clCreateCommandQueue>;
  table.clCreateCommandQueueWithProperties =
      createQueue<&Table::clCreateCommandQueueWithProperties>;
  table.clCreateUserEvent = createUserEvent;
  table.clSetUserEventStatus = setUserEventStatus;
  table.clFinish = finishQueue;
  table.clWaitForEvents = waitForEvents;
  table.clGetEventInfo = getEventInfo;
  table.clGetEventProfilingInfo = getProfilingInfo;
  table.clSetEventCallback = setEventCallback;
  table.clEnqueueMarkerWithWaitList =
      enqueueWithList<&Table::clEnqueueMarkerWithWaitList, Enqueued::Role::Marker>;
  table.clEnqueueBarrierWithWaitList =
      enqueueWithList<&Table::clEnqueueBarrierWithWaitList, Enqueued::Role::Barrier>;
  table.clEnqueueMarker = enqueueMarker;
  table.clEnqueueBarrier = enqueueBarrier;
  table.clEnqueueWaitForEvents = enqueueWait;
}

}  // namespace clprove::capture
