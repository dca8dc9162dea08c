#include "capture/command_order.hpp"

#include <algorithm>
#include <utility>

namespace clprove::capture {

using Role = Enqueued::Role;

void CommandOrder::enqueue(Enqueued command) {
  std::shared_ptr<Queue>& queue = queues_[command.queue];
  if (!queue) queue = std::make_shared<Queue>(Queue{.number = ++queueCount_});
  command.party.number = ++commandCount_;
  command.party.queue = queue->number;
  Submission submission{.queue = queue, .done = std::make_shared<std::optional<Clock>>()};
  for (const void* event : command.waits)
    if (knows(event)) submission.waits.push_back(events_[event]);
  if (command.event != nullptr) events_[command.event] = submission.done;
  submission.command = std::move(command);
  submit(std::move(submission));
}

void CommandOrder::submit(Submission submission) {
  Queue& queue = *submission.queue;
  const Enqueued& command = submission.command;
  const bool isBarrier = command.role == Role::Barrier;
  const bool followsAll = !command.isOutOfOrder ||
                          ((isBarrier || command.role == Role::Marker) && command.waits.empty());
  if ((followsAll ? queue.holdsCommand : queue.holdsBarrier) ||
      std::ranges::any_of(submission.waits, [](const Point& point) { return !*point; })) {
    queue.holdsCommand = true;
    queue.holdsBarrier |= isBarrier;
    held_.push_back(std::move(submission));
    return;
  }

  Clock& clock = submission.done->emplace(followsAll ? queue.all : queue.barrier);
  clock.join(known_);
  for (const Point& point : submission.waits) clock.join(**point);
  const Tick tick{queue.number, ++queue.length};
  const bool blocks = command.blocks;
  release(std::move(submission.command), tick, clock);
  clock.add(tick);
  queue.all.join(clock);
  if (isBarrier) queue.barrier = clock;
  if (blocks) known_.join(clock);
}

void CommandOrder::release(Enqueued command, Tick tick, const Clock& before) {
  const auto party = std::make_shared<const Party>(std::move(command.party));
  for (const Use& use : command.uses) {
    const PendingUses::Entry entry{party, use, tick};
    if (command.role == Role::Unmap) return unmap(command, entry, before);
    uses_.compare(entry, before);
    uses_.keep(entry, before, known_);
    if (command.role == Role::Map)
      return mappings_.push_back({entry, command.mapping, command.isForPointer});
    for (const Mapping& mapping : mappings_) {
      const Use& mapped = mapping.entry.use;
      // A transfer that names a mapped pointer acts for the host.
      if ((mapped.writes || use.writes) && mapped.area.mayOverlap(use.area) && !use.isByPointer)
        uses_.report(Hazard::Kind::Mapped, mapping.entry, entry);
    }
  }
  while (!downloads_.empty() && known_.has(downloads_.front().tick)) downloads_.pop_front();
  if (command.role == Role::Download && !command.uses.empty())
    downloads_.push_back({party, command.uses.front(), tick});
}

void CommandOrder::unmap(const Enqueued& command, const PendingUses::Entry& closing,
                         const Clock& before) {
  const auto mapping = std::ranges::find_if(mappings_, [&](const Mapping& open) {
    return open.pointer == command.mapping && open.entry.use.area.memory == closing.use.area.memory;
  });
  if (mapping == mappings_.end()) return;
  if (mapping->isForPointer && !known_.has(mapping->entry.tick))
    uses_.reportUnawaited(mapping->entry, known_);
  uses_.keep({closing.party, mapping->entry.use, closing.tick}, before, known_);
  mappings_.erase(mapping);
}

void CommandOrder::addUserEvent(const void* event) {
  events_[event] = std::make_shared<std::optional<Clock>>();
}

void CommandOrder::setUserEvent(const void* event) {
  if (!knows(event) || *events_[event]) return;
  *events_[event] = known_;
  for (const Submission& submission : held_)
    submission.queue->holdsCommand = submission.queue->holdsBarrier = false;
  for (Submission& submission : std::exchange(held_, {})) submit(std::move(submission));
}

void CommandOrder::seeEvent(const void* event) {
  if (knows(event) && *events_[event]) known_.join(**events_[event]);
}

void CommandOrder::seeQueue(const void* queue) {
  if (queues_.contains(queue)) known_.join(queues_[queue]->all);
}

void CommandOrder::finish() {
  for (const Mapping& mapping : mappings_)
    if (mapping.isForPointer) downloads_.push_back(mapping.entry);
  // One is enough to show the habit.
  for (const PendingUses::Entry& download : std::exchange(downloads_, {}))
    if (!known_.has(download.tick)) return uses_.reportUnawaited(download, known_);
}

}  // namespace clprove::capture
