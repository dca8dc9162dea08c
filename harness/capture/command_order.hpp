#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "capture/pending_uses.hpp"

namespace clprove::capture {

/// A command that the driver has accepted. Queues, events and mappings are known by their handles.
struct Enqueued {
  enum class Role : std::uint8_t {
    Plain,
    Marker,    ///< With no events to wait for, it waits for all before it in its queue.
    Barrier,   ///< The same, and all after it wait for it.
    Download,  ///< Its first use is what it copies to the host.
    Map,       ///< Its use lasts until the Unmap with the same `mapping`.
    Unmap,
  };
  Party party;  ///< Its numbers are filled in later.
  std::vector<Use> uses;
  Role role = Role::Plain;
  bool blocks = false;
  const void* mapping = nullptr;
  /// Of a Map: its only purpose can be that the host uses the pointer.
  bool isForPointer = false;

  const void* queue = nullptr;
  bool isOutOfOrder = false;
  std::vector<const void*> waits;
  const void* event = nullptr;
};

/// OpenCL's happens-before among the commands of one process. One command is after another if an
/// in-order queue, a barrier or events say so, or if the host knew the other to be complete when it
/// enqueued the one, or set a user event that it waits for. The host's threads count as one.
class CommandOrder {
 public:
  /// The handle may have been that of another queue before.
  void addQueue(const void* queue) { queues_.erase(queue); }
  void enqueue(Enqueued command);

  void addUserEvent(const void* event);
  void setUserEvent(const void* event);
  [[nodiscard]] bool knows(const void* event) const { return events_.contains(event); }

  /// The host has learned that the event, or all that is in the queue, is complete.
  void seeEvent(const void* event);
  void seeQueue(const void* queue);
  /// The process ends.
  void finish();

  std::vector<Hazard> takeHazards() { return uses_.takeHazards(); }

 private:
  /// What is complete once an event is; empty while a user event holds that open.
  using Point = std::shared_ptr<std::optional<Clock>>;

  struct Queue {
    std::uint64_t number = 0;
    std::uint64_t length = 0;
    Clock all;      ///< Its commands so far, and what is before them.
    Clock barrier;  ///< What is before each command from now on.
    bool holdsCommand = false;
    bool holdsBarrier = false;
  };
  struct Submission {
    Enqueued command;
    std::shared_ptr<Queue> queue;
    std::vector<Point> waits;
    Point done;
  };
  struct Mapping {
    PendingUses::Entry entry;
    const void* pointer = nullptr;
    bool isForPointer = false;
  };

  void submit(Submission submission);
  void release(Enqueued command, Tick tick, const Clock& before);
  void unmap(const Enqueued& command, const PendingUses::Entry& closing, const Clock& before);

  Clock known_;
  std::uint64_t commandCount_ = 0;
  std::uint64_t queueCount_ = 0;
  std::map<const void*, std::shared_ptr<Queue>> queues_;
  std::map<const void*, Point> events_;
  /// Those that wait for a user event. What is before them is settled only once it is set.
  std::vector<Submission> held_;
  std::vector<Mapping> mappings_;
  std::deque<PendingUses::Entry> downloads_;
  PendingUses uses_;
};

}  // namespace clprove::capture
