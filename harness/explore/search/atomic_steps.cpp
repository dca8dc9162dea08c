#include "explore/search/atomic_steps.hpp"

#include <fmt/core.h>

#include <utility>

namespace clprove::explore {

using ir::AtomicOp;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

constexpr std::uint8_t kFamilyOfFloatSums = 41;

}  // namespace

std::optional<Target> AtomicSteps::locate(WorkItem& item) {
  const AtomicCall call(launch_, item);
  const Places places = locateAtomic(interpreter_.memory, item, call);
  if (places.size() != 1 || !places[0].binding->isShared()) return std::nullopt;
  const Place& place = places[0];
  return Target{call, place, cells_.numberOf(item.id, place, call.type),
                place.storage->read(place.offset, call.type, kTrue)};
}

std::uint32_t AtomicSteps::agesOpenTo(const WorkItem& item, const Target& target) const {
  return cells_.messagesOf(happensBefore_.ordering(), target.cell).size() -
         cells_.oldestFor(item.id, target.cell);
}

const Message& AtomicSteps::messageAt(const Target& target, std::uint32_t age) const {
  return *cells_.messagesOf(happensBefore_.ordering(), target.cell).rbegin()[age];
}

Value AtomicSteps::valueAt(const Target& target, std::uint32_t age) const {
  return age == 0 ? target.latest : messageAt(target, age).value;
}

Operation AtomicSteps::describe(const WorkItem& item, const Target& target, std::uint32_t age,
                                bool swaps) const {
  const AtomicCall& call = target.call;
  const AtomicOp kind = call.instruction.atomic;
  const bool fails = kind == AtomicOp::CompareExchange && !swaps;
  const std::uint32_t count = cells_.messagesOf(happensBefore_.ordering(), target.cell).size();
  Operation operation{
      .synchroniser = {item.id, static_cast<std::uint8_t>(1U << cells_.cell(target.cell).space),
                       fails ? call.instruction.failureOrder : call.instruction.order,
                       call.instruction.scope},
      .pc = item.pc,
      .cell = target.cell,
      .position = count - 1 - age,
      .reads = kind != AtomicOp::Store};
  if (!fails && kind != AtomicOp::Load) {
    const Value old = swaps ? call.expected : valueAt(target, age);
    const bool isSpoiled =
        target.place.valid != kTrue || launch_.precision.arbitrary.contains(item.pc);
    const Term stored = swaps ? context_.term(call.operand, call.type)
                              : call.updated(context_, context_.term(old, call.type));
    // Each use of a spoilt cell is spoilt too, so one unknown serves for all that it may hold.
    const std::uint64_t index = context_.unknowns.indexFor(launch_.index, item.id, item.serial);
    operation.stored =
        context_.value(isSpoiled ? context_.unknowns.arbitrary(call.type, index) : stored);
    operation.keepsValue = operation.reads && operation.stored == old;
    operation.isObserved = launch_.code.function.isCuda && launch_.code.facts.synchronises &&
                           target.place.binding->isLogged;
    if (!call.isUsed && !isSpoiled) {
      operation.redo = kind == AtomicOp::Exchange ? Op::Const : call.commutingOp();
      operation.operand = context_.value(call.amount(context_));
    }
  }
  operation.usesValue = operation.reads && !operation.redo;
  return operation;
}

bool AtomicSteps::mayRace(const WorkItem& item, const Target& target) {
  const Binding& binding = *target.place.binding;
  return binding.isLogged &&
         history_.isExposed({.offset = target.place.offset,
                             .item = item.id,
                             .pc = item.pc,
                             .region = binding.region,
                             .size = static_cast<std::uint8_t>(target.call.type.bytes()),
                             .use = target.call.use,
                             .isLocal = binding.space == ir::Space::Local});
}

bool AtomicSteps::plainlyWaits(const WorkItem& item, const Target& target,
                               std::uint32_t age) const {
  const AtomicCall& call = target.call;
  const Value value = valueAt(target, age);
  const bool isSwap = call.instruction.atomic == AtomicOp::CompareExchange;
  if (!value.isConcrete() || !call.expected.isConcrete() || (isSwap && value == call.expected) ||
      target.place.valid != kTrue || launch_.precision.arbitrary.contains(item.pc))
    return false;
  const Operation operation = describe(item, target, age, false);
  if (operation.stored && !operation.keepsValue) return false;
  WorkItem trial = item;
  if (call.mayFailSpuriously()) resolveSpuriousFailure(launch_, trial, term::kFalse);
  return interpreter_.comesBack(item, std::move(trial), value);
}

void AtomicSteps::tellOfStaleness(const WorkItem& item, const Target& target,
                                  const Operation& operation) const {
  const Messages& messages = cells_.messagesOf(happensBefore_.ordering(), target.cell);
  const Binding& binding = *target.place.binding;
  const auto storeOf = [&](const Message& message) -> std::string {
    if (message.author.item == Message::kNobody) return "the value from before all atomics";
    return fmt::format("the store of {} at line {}", launch_.nameOf(message.author.item),
                       launch_.code.siteOf(message.author.pc).location.line);
  };
  const std::string cell = binding.nameAt(target.place.offset.bits - binding.start);
  term::Scalar scalar = binding.object->element.cell();
  if (scalar.type.bytes() != target.call.type.bytes()) scalar = {target.call.type, false};
  const Message& met = *messages[operation.position];
  context_.replay.staleness =
      operation.reads ? fmt::format("reads a stale {} = {}: {}, not {}", cell,
                                    term::formatValue(scalar, context_.nominal(met.value).bits),
                                    storeOf(met), storeOf(*messages.back()))
                      : fmt::format("stores to {}, but {} takes effect after it", cell,
                                    storeOf(*messages.back()));
  context_.replay.weakSteps.push_back(
      fmt::format("at line {}, {} {}", launch_.code.siteOf(item.pc).location.line,
                  launch_.nameOf(item.id), context_.replay.staleness));
}

bool AtomicSteps::perform(WorkItem& item, const Target& target, const Operation& operation) {
  const AtomicCall& call = target.call;
  const std::uint32_t age =
      cells_.messagesOf(happensBefore_.ordering(), target.cell).size() - 1 - operation.position;
  Value result = valueAt(target, age);
  if (!cells_.read(operation)) return false;
  if (context_.isReplay() && age != 0) tellOfStaleness(item, target, operation);
  const bool isSwap = call.instruction.atomic == AtomicOp::CompareExchange;
  if (isSwap) {
    const Term matches = context_.terms.eq(context_.term(result, call.type),
                                           context_.term(call.expected, call.type));
    launch_.requireDefined(item, context_.value(matches), kTrue,
                           [] { return "decides a compare-and-swap"; });
    if (operation.stored) result = call.expected;
  }
  const Value latest = cells_.latestAfter(operation, target.latest);
  if (operation.isObserved) history_.flush();
  interpreter_.memory.announce(item, target.place, call.type, call.use, latest);
  const Knowledge itself = operation.isObserved ? history_.flushAlone() : Knowledge();
  if (operation.stored) {
    if (operation.synchroniser.releases()) history_.publish(item.id);
    cells_.write(operation, target.latest, itself);
    if (age != 0 && target.place.binding->space == ir::Space::Global)
      launch_.requireDefined(item, *operation.stored, kTrue, [] { return "is stored atomically"; });
    if (latest != target.latest) interpreter_.memory.put(item, target.place, call.type, latest);
  }
  const bool isRaced = launch_.precision.arbitrary.contains(item.pc);
  if (isRaced || target.place.valid != kTrue) {
    ++item.serial;
    result = context_.value(context_.terms.ite(isRaced ? term::kFalse : target.place.valid,
                                               context_.term(result, call.type),
                                               launch_.spoiled(item, call.type)));
  }
  interpreter_.pass(item, result);
  return true;
}

void AtomicSteps::performAtOnce(WorkItem& item) {
  AtomicCall call(launch_, item);
  const Places places = locateAtomic(interpreter_.memory, item, call);
  if (call.instruction.atomic != AtomicOp::FloatUpdate || call.instruction.op != Op::FAdd ||
      call.isUsed || !launch_.precision.isAbstract || places.size() != 1 ||
      places[0].valid != kTrue || launch_.precision.arbitrary.contains(item.pc))
    return interpreter_.pass(item, performAtomic(launch_, interpreter_.memory, item, call, places));
  // Float sums commute over the reals.
  term::Store& terms = context_.terms;
  const Place& place = places[0];
  const term::Type real = term::Type::floating(call.type.bits());
  const Term old =
      context_.term(place.storage->read(place.offset, call.type, place.guard), call.type);
  const Term sum = terms.make(Op::Reordered, real, terms.bitcast(call.updated(context_, old), real),
                              launch_.arbitrary(item, real), term::kNone,
                              static_cast<std::uint8_t>(term::Reordering::Atomics));
  call.use.family = kFamilyOfFloatSums + (call.type.bytes() > 4   ? 1
                                          : call.type.bytes() < 4 ? 2
                                                                  : 0);
  interpreter_.memory.announce(item, place, call.type, call.use, {});
  interpreter_.memory.put(item, place, call.type, context_.value(sum));
  interpreter_.pass(item);
}

void AtomicSteps::fence(WorkItem& item) {
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  const Synchroniser fence{item.id, instruction.spaces, instruction.order, instruction.scope, true};
  if (fence.releases()) history_.publish(item.id);
  cells_.fence(fence);
  interpreter_.pass(item);
}

}  // namespace clprove::explore
