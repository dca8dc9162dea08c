#include "explore/ordering/modification_order.hpp"

#include <algorithm>
#include <utility>

#include "explore/races/conflict.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::Op;
using term::Term;

namespace {

constexpr std::uint64_t kWidestAtomic = 8;

[[noreturn]] void refuseMixedSizes(const SourceLocation& location) {
  throw GaveUp(GaveUp::Reason::Unsupported,
               "accesses of several sizes to the bytes of an atomic object",
               "give each atomic object one type", location);
}

}  // namespace

std::uint32_t ModificationOrder::numberOf(std::uint64_t item, const Place& place, term::Type type) {
  const bool isLocal = place.binding->space == ir::Space::Local;
  const std::uint32_t region = place.binding->region;
  const std::uint64_t group = isLocal ? launch_.grid.groupOf(item) : 0;
  const std::uint64_t offset = place.offset.bits;
  const auto [entry, isNew] =
      numbers_.try_emplace({region, group, offset, type.bytes()}, cells_.size());
  if (!isNew) return entry->second;
  cells_.push_back({region, isLocal ? kLocalSpace : kGlobalSpace, group, offset, type});
  hasSeveralCells |= cells_[0].region != region || cells_[0].offset != offset;
  if (hasSeveralCells && !uses_.readsStale && !uses_.areSequential && !context_.isReplay()) {
    launch_.precision.readsStale = true;
    throw Restart{};
  }
  const auto overlap = [](const CellKey& first, const CellKey& second) {
    return std::get<0>(first) == std::get<0>(second) && std::get<1>(first) == std::get<1>(second) &&
           std::get<2>(first) + std::get<3>(first) > std::get<2>(second);
  };
  const auto next = std::next(entry);
  if (uses_.readsStale &&
      ((entry != numbers_.begin() && overlap(std::prev(entry)->first, entry->first)) ||
       (next != numbers_.end() && overlap(entry->first, next->first))))
    refuseMixedSizes(launch_.code.function.location);
  return entry->second;
}

const Messages& ModificationOrder::messagesOf(const Ordering& ordering, std::uint32_t cell) const {
  return cell < ordering.cells.size() && ordering.cells[cell] ? *ordering.cells[cell] : untouched_;
}

Messages& ModificationOrder::ownMessages(std::uint32_t cell) {
  auto& all = happensBefore_.ordering().cells;
  if (cell >= all.size()) all.resize(cell + 1);
  if (!all[cell]) all[cell] = std::make_shared<Messages>(untouched_);
  return own(all[cell]);
}

std::uint32_t ModificationOrder::oldestFor(std::uint64_t item, std::uint32_t cell) const {
  const SpaceIndex space = cells_[cell].space;
  return std::max(happensBefore_.group().known[space].positionOn(cell),
                  happensBefore_.of(item).known[space].positionOn(cell));
}

/// An update that changes nothing is a load, unless it releases more than the message it reads.
bool ModificationOrder::leavesMessage(const Operation& operation) const {
  if (!operation.stored || !operation.keepsValue) return operation.stored.has_value();
  const Synchroniser& writer = operation.synchroniser;
  if (!happensBefore_.reachOf(writer)) return false;
  return uses_.takesEveryAccess || uses_.keepsTotalOrder || writer.releases() ||
         operation.isObserved ||
         !handsOverNoMore(happensBefore_.release(writer, false),
                          messagesOf(operation.cell)[operation.position]->handovers);
}

bool ModificationOrder::mayAcquire(const Operation& operation) const {
  const AtomicUse& use = uses_.regions[cells_[operation.cell].region];
  return operation.reads && uses_.readsStale && launch_.code.facts.synchronises &&
         (use.hasLooseUpdates || use.hasWeakStores) &&
         (operation.synchroniser.acquires() || happensBefore_.hasAcquireFences());
}

void ModificationOrder::markAcquirer(Message& message, const Operation& operation) {
  const std::uint64_t group = launch_.grid.groupOf(operation.synchroniser.item);
  const auto before = std::pair(message.acquirers, message.isAcquiredAtOnce);
  const bool isSame = message.acquirers == Message::kNobody || message.acquirers == group;
  message.acquirers = isSame ? group : Message::kSeveral;
  message.isAcquiredAtOnce |=
      operation.synchroniser.acquires() || uses_.fencesAtOnce.contains(operation.pc);
  if (before != std::pair(message.acquirers, message.isAcquiredAtOnce)) ++happensBefore_.lessons;
}

bool ModificationOrder::fits(const Operation& operation) const {
  if (!leavesMessage(operation)) return true;
  const Messages& messages = messagesOf(operation.cell);
  const std::optional<ir::Scope> reach = happensBefore_.reachOf(operation.synchroniser);
  const bool cuts = !operation.reads && !messages[operation.position]->handovers.empty();
  const std::uint64_t group = launch_.grid.groupOf(operation.synchroniser.item);
  bool changesValue = !operation.keepsValue;
  // Two that commute take the other order in another schedule.
  const auto staysBefore = [&](std::optional<Op> redo) {
    return !uses_.regions[cells_[operation.cell].region].hasLooseUpdates ||
           (changesValue && (!redo || (redo == operation.redo && redo != Op::Const)));
  };
  if (const std::optional<Message::Sequel>& past = messages[operation.position]->past) {
    if (past->isUpdate && staysBefore(past->redo)) return false;
    recallPast(operation.cell);
  }
  for (std::size_t at = operation.position + 1; at < messages.size() && messages[at]->isUpdate;
       ++at) {
    const Message& update = *messages[at];
    if (staysBefore(update.redo)) return false;
    changesValue &= update.redo != Op::Const;
    const bool isOutOfReach = !reach || (reach != ir::Scope::Device && update.acquirers != group &&
                                         update.acquirers != Message::kSeveral);
    if (update.acquirers != Message::kNobody &&
        (cuts || (update.isAcquiredAtOnce && !isOutOfReach)))
      return false;
  }
  return true;
}

bool ModificationOrder::mayFitUnread(const Operation& operation) const {
  const Messages& messages = messagesOf(operation.cell);
  const std::optional<Message::Sequel>& past = messages[operation.position]->past;
  if (!(past ? past->isUpdate : messages[operation.position + 1]->isUpdate)) return true;
  const Cell& cell = cells_[operation.cell];
  const auto yields = [&](Op redo) { return redo != operation.redo || redo == Op::Const; };
  return uses_.regions[cell.region].hasLooseUpdates &&
         (operation.keepsValue || std::ranges::any_of(cell.redos, yields));
}

void ModificationOrder::see(const Operation& operation, std::uint32_t position) {
  if (position == 0) return;
  happensBefore_.learn(operation.synchroniser.item, cells_[operation.cell].space,
                       Knowledge({.view = {{operation.cell, position}}}));
}

bool ModificationOrder::read(const Operation& operation) {
  const Synchroniser& reader = operation.synchroniser;
  const std::uint32_t position = operation.position;
  if (operation.reads && !messagesOf(operation.cell)[position]->past) {
    happensBefore_.acquire(reader, messagesOf(operation.cell)[position]->handovers);
    see(operation, position);
    if (mayAcquire(operation)) markAcquirer(own(ownMessages(operation.cell)[position]), operation);
  }
  // Its value rests on all updates back to the last that does not read.
  for (std::uint32_t at = position; operation.usesValue && at > 0; --at) {
    const std::optional<Op> redo = messagesOf(operation.cell)[at]->redo;
    if (!redo || redo == Op::Const) break;
    Message& message = own(ownMessages(operation.cell)[at]);
    message.redo.reset();
    message.operand = {};
    ++happensBefore_.lessons;
  }
  if (uses_.keepsTotalOrder) ++happensBefore_.lessons;
  return !uses_.keepsTotalOrder || constrain(operation);
}

/// The values of the updates after its position, as far as they change.
std::vector<Value> ModificationOrder::redone(const Operation& operation) const {
  const Messages& messages = messagesOf(operation.cell);
  const term::Type type = cells_[operation.cell].type;
  std::vector<Value> values;
  Term value = context_.term(*operation.stored, type);
  for (std::size_t at = operation.position + 1; at < messages.size() && !operation.keepsValue;
       ++at) {
    const Message& update = *messages[at];
    if (!update.isUpdate || update.redo == Op::Const) break;
    value = context_.terms.binary(*update.redo, value, context_.term(update.operand, type));
    values.push_back(context_.value(value));
  }
  return values;
}

Value ModificationOrder::latestAfter(const Operation& operation, Value latest) const {
  if (!operation.stored) return latest;
  const std::vector<Value> values = redone(operation);
  if (operation.position + 1 + values.size() != messagesOf(operation.cell).size()) return latest;
  return values.empty() ? *operation.stored : values.back();
}

/// A release sequence goes on through updates, and through stores by the work-item of its head.
void ModificationOrder::inherit(Message& message, const Message& before) const {
  message.handovers = message.released;
  message.continuesOwn = false;
  for (const Handover& handover : before.handovers) {
    const bool isOwn = handover.head != Handover::kNoHead && handover.head == message.writer &&
                       launch_.precision.continuations != Continuations::Ignored;
    if (message.isUpdate || isOwn) unite(message.handovers, handover);
    message.continuesOwn |= isOwn && !message.isUpdate;
  }
}

void ModificationOrder::inheritFrom(Messages& messages, std::size_t first) {
  bool isBroken = false;
  for (std::size_t at = first; at < messages.size(); ++at) {
    const bool continued = messages[at]->continuesOwn;
    if (!continued && !messages[at]->isUpdate) break;
    inherit(own(messages[at]), *messages[at - 1]);
    isBroken |= continued && !messages[at]->continuesOwn;
    hasBrokenReliance |= isBroken && messages[at]->acquirers != Message::kNobody;
  }
  Continuations& continuations = launch_.precision.continuations;
  if (isBroken && continuations == Continuations::Unbroken && !context_.isReplay()) {
    continuations = Continuations::Interleaved;
    throw Restart{};
  }
}

void ModificationOrder::write(const Operation& operation, Value latest, const Knowledge& itself) {
  const Synchroniser& writer = operation.synchroniser;
  const AtomicUse& use = uses_.regions[cells_[operation.cell].region];
  const bool isEvent = uses_.keepsTotalOrder && writer.order == ir::Order::Sequential;
  if (!leavesMessage(operation)) return;
  ++happensBefore_.lessons;
  const std::vector<Value> values = redone(operation);
  const bool takesPlace = !uses_.keepsMessages(cells_[operation.cell].region);
  const std::uint32_t position = takesPlace ? 0 : operation.position + 1;
  const bool isLatest = operation.position + 1 == messagesOf(operation.cell).size();
  if (!takesPlace && !isLatest) shift(happensBefore_.ordering(), operation.cell, position, 1);
  see(operation, position);

  Messages& messages = ownMessages(operation.cell);
  const std::shared_ptr<const Message> before = messages[operation.position];
  const bool isRedoable = operation.redo && uses_.readsStale;
  if (isRedoable) cells_[operation.cell].redos.insert(*operation.redo);
  Message message{
      .value = *operation.stored,
      .isUpdate = operation.reads,
      .redo = isRedoable ? operation.redo : std::nullopt,
      .operand = isRedoable && operation.redo != Op::Const ? operation.operand : Value{},
      .released = happensBefore_.release(writer, use.hasWeakStores),
      .writer = use.hasWeakStores || uses_.keepsTotalOrder ? writer.item : Message::kNobody,
      .author = {writer.item, operation.pc},
      .sources = sourcesOf(writer)};
  if (!itself.empty()) {
    const SpaceIndex space = cells_[operation.cell].space;
    const ir::Scope scope =
        std::min(writer.scope, space == kLocalSpace ? ir::Scope::Group : ir::Scope::Device);
    unite(message.released,
          {space, space, Handover::Needs::Reading, scope,
           instanceOf(launch_.grid, scope, writer.item), Handover::kNoHead, itself});
  }
  if (isEvent) message.targets.add(happensBefore_.of(writer.item).lastEvent);
  if (mayAcquire(operation)) markAcquirer(message, operation);
  inherit(message, *before);
  if (!message.isUpdate) requireOwnHeads(message, *before, operation.cell);
  if (takesPlace) {
    // Nobody can read the message before it any more, or come between the two.
    message.sources.unite(before->sources);
    message.targets.unite(before->targets);
    message.released.clear();
    messages[position] = std::make_shared<Message>(std::move(message));
  } else {
    if (isLatest) own(messages.back()).value = latest;
    messages.insert(messages.begin() + position, std::make_shared<Message>(std::move(message)));
  }
  for (std::size_t at = 0; at < values.size(); ++at)
    own(messages[position + 1 + at]).value = values[at];
  if (messages.back()->value != Value{}) own(messages.back()).value = {};
  inheritFrom(messages, position + 1);
}

void ModificationOrder::overwrite(const Access& access) {
  const std::uint64_t group = access.isLocal ? launch_.grid.groupOf(access.item) : 0;
  const bool isKnown = access.offset.isConcrete();
  const std::uint64_t first =
      isKnown ? access.offset.bits - std::min(access.offset.bits, kWidestAtomic - 1) : 0;
  const std::uint64_t end = isKnown ? access.offset.bits + access.size : ~std::uint64_t{0};
  term::Store& terms = context_.terms;
  Ordering& ordering = happensBefore_.ordering();
  const auto last = numbers_.lower_bound({access.region, group, end, 0});
  for (auto at = numbers_.lower_bound({access.region, group, first, 0}); at != last; ++at) {
    const std::uint32_t number = at->second;
    Cell& cell = cells_[number];
    const Term hits = terms.both(
        access.guard, bytesOverlap(context_, context_.term(access.offset, term::kI64), access.size,
                                   context_.number(cell.offset), cell.type.bytes()));
    const std::optional<bool> isHit = context_.decide(term::kTrue, hits);
    cell.isUsedPlainly |= isHit != false;
    const std::size_t count = messagesOf(number).size();
    const auto handsOver = [](const auto& message) { return !message->handovers.empty(); };
    // A plain store is in no release sequence.
    if (!isHit && std::ranges::any_of(messagesOf(number), handsOver) && context_.mayHold(hits)) {
      for (std::shared_ptr<Message>& message : ownMessages(number)) {
        own(message).handovers.clear();
        message->released.clear();
      }
    }
    if (isHit == true && number < ordering.cells.size()) {
      if (count > 1) shift(ordering, number, 0, -static_cast<std::int64_t>(count));
      ordering.cells[number].reset();
    } else if (!isHit && count > 1) {
      if (access.size != cell.type.bytes() || !isAligned(context_, access))
        refuseMixedSizes(launch_.code.siteOf(access.pc).location);
      for (std::size_t position = 0; position < count; ++position) {
        Message& message = own(ownMessages(number)[position]);
        message.redo.reset();
        if (position + 1 == count) break;
        message.value = context_.value(terms.ite(hits, context_.term(access.value, cell.type),
                                                 context_.term(message.value, cell.type)));
      }
    }
  }
}

/// Moves the positions from `from` on, in all views of a cell.
void ModificationOrder::shift(Ordering& ordering, std::uint32_t cell, std::uint32_t from,
                              std::int64_t by) {
  const auto isMoved = [&](const auto& sight) {
    return sight.first == cell && sight.second >= from;
  };
  context_.session.budget.spendOnSteps((ordering.groups.size() + ordering.cells.size()) / 8);
  ordering.edit(
      [&](const Knowledge::Contents& known) {
        const auto found = std::ranges::lower_bound(known.view, std::pair(cell, from));
        return found != known.view.end() && isMoved(*found);
      },
      [&](Knowledge::Contents& known) {
        const auto sight = std::ranges::find_if(known.view, isMoved);
        const std::int64_t position = sight->second + by;
        sight->second = position;
        if (position <= 0) known.view.erase(sight);
      });
}

void ModificationOrder::forgetOld(Ordering& ordering,
                                  const std::function<std::uint32_t(std::uint32_t)>& oldest) {
  for (std::uint32_t cell = 0; cell < ordering.cells.size() && !uses_.keepsTotalOrder; ++cell) {
    const std::uint32_t count = messagesOf(ordering, cell).size();
    const std::uint32_t first = count == 1 ? 0 : std::min(oldest(cell), count - 1);
    if (first == 0) continue;
    Messages& messages = own(ordering.cells[cell]);
    messages.erase(messages.begin(), messages.begin() + first);
    messages[0] = std::make_shared<Message>(Message{.value = messages[0]->value,
                                                    .handovers = messages[0]->handovers,
                                                    .author = messages[0]->author});
    shift(ordering, cell, 0, -std::int64_t{first});
  }
}

}  // namespace clprove::explore
