#include "explore/launch.hpp"

#include <fmt/core.h>

#include "support/files.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

using term::Term;

namespace {

/// An uninitialised cell that the value depends on in this replay.
std::optional<term::SymbolId> originOf(Context& context, Term value) {
  term::Store& terms = context.terms;
  while (terms.node(value).op != term::Op::Input && terms.node(value).op != term::Op::InputAt) {
    const term::Node& node = terms.node(value);
    Term next = term::kNone;
    for (const Term operand : {node.c, node.b, node.a}) {
      if (operand != term::kNone && terms.has(operand, term::kHasUninitialized) &&
          context.mayHold(context.session.definedness.undefinedWhen(operand))) {
        next = operand;
      }
    }
    if (next == term::kNone) return std::nullopt;
    value = next;
  }
  return terms.node(value).c;
}

}  // namespace

std::string Binding::nameAt(std::int64_t offset) const {
  const std::string described = object->element.describe(offset);
  if (object->parameter && object->size == 0) return object->variable.name + described;
  const std::int64_t width = object->element.size;
  std::int64_t element = offset / width - (offset % width < 0 ? 1 : 0);
  if (object->dimensions.empty() && element != 0) return object->variable.name + described;
  std::string indices;
  for (std::size_t d = object->dimensions.size(); d-- > 0;) {
    const auto extent = static_cast<std::int64_t>(object->dimensions[d]);
    const bool isLast = d == 0 || extent == 0;
    indices.insert(0, fmt::format("[{}]", isLast ? element : element % extent));
    element = isLast ? 0 : element / extent;
  }
  return object->variable.name + indices + described.substr(described.find(']') + 1);
}

std::string Launch::nameOf(std::uint64_t item) const {
  return code.function.isKernel || grid.itemCount() > 1 ? grid.itemName(item) : code.function.name;
}

ReplayedFault Launch::faultAt(std::uint64_t item, std::uint32_t pc, std::string message,
                              const std::string& deed) const {
  ReplayedFault result;
  result.finding.message = std::move(message);
  result.finding.labels.push_back({code.siteOf(pc), nameOf(item) + " " + deed});
  result.workItems = {item};
  return result;
}

void Launch::noteMaker(Term result, const WorkItem& item, std::uint32_t pc) const {
  if (!isKernel || !context.terms.type(result).isFloat() || context.replay.makers.get(result))
    return;
  context.replay.makers[result] = {index, pc, item.id};
}

void Launch::reportUndefined(const WorkItem& item, Term value, Term guard,
                             const std::function<std::string()>& purpose) const {
  const Term undefined = context.session.definedness.undefinedWhen(value);
  const Term condition = context.terms.both(guard, undefined);
  context.fault(key(plan::Kind::UninitializedRead, item.pc), condition, [&] {
    ReplayedFault result =
        faultAt(item.id, item.pc, "an uninitialised value " + purpose(), "uses it here");
    const std::optional<term::SymbolId> origin = originOf(context, value);
    if (!origin) return result;
    const std::string& name = context.terms.symbol(*origin).name;
    const SourceLocation* declared = context.session.declarationOf(*origin);
    if (declared != nullptr && declared->line != 0) {
      result.finding.labels.push_back(
          {{*declared, {}}, "it comes from " + name + ", declared here"});
    } else {
      result.finding.notes.push_back("it comes from " + name +
                                     ", which has not been written there");
    }
    return result;
  });
}

Term Launch::spoiled(WorkItem& item, term::Type type) const {
  const SourceLocation& where = code.siteOf(item.pc).location;
  const std::string name = fmt::format("the value at {}:{}", fileName(where.file), where.line);
  using enum plan::Kind;
  const auto isWaived = [&](plan::Kind kind) { return context.waives(key(kind, item.pc)); };
  if (isWaived(OutOfBounds) || isWaived(Misaligned) || isWaived(DivisionByZero)) {
    if (const auto chosen = context.choice(name, type, freshIndex(item))) return *chosen;
  }
  context.replay.hasGuessed = true;
  return arbitrary(item, type);
}

void Launch::start(WorkItem& item, std::uint64_t group, std::uint32_t indexInGroup) const {
  const plan::Extent size = grid.sizeOf(group);
  const plan::Extent id = grid.groupId(group);
  for (unsigned d = 0; d < 3; ++d) item.groupSize[d] = size[d];
  place(item, indexInGroup);
  item.registers = code.constants;
  item.memory.clear();
  for (const Backing* backing : privateBackings) item.memory.emplace_back(*backing);
  restart(item, group, {Value{id[0]}, Value{id[1]}, Value{id[2]}});
}

void Launch::place(WorkItem& item, std::uint32_t indexInGroup) {
  const std::uint32_t row = indexInGroup / item.groupSize[0];
  item.index = indexInGroup;
  item.localId = {indexInGroup % item.groupSize[0], row % item.groupSize[1],
                  row / item.groupSize[1]};
}

void Launch::restart(WorkItem& item, std::uint64_t group,
                     const std::array<Value, 3>& groupId) const {
  item.id = group * grid.groupSize() + item.index;
  item.groupId = groupId;
  item.pc = 0;
  item.guard = term::kTrue;
  item.stop = Stop::None;
  item.hangs = false;
  item.serial = 0;
  item.waiting.clear();
  item.loops.clear();
  for (const auto& [reg, value] : arguments) item.registers[reg] = value;
  for (Storage& storage : item.memory) storage.reset(freshIndex(item));
}

std::vector<Storage> Launch::newLocalMemory() const {
  std::vector<Storage> memory;
  for (const Backing* backing : localBackings) {
    memory.emplace_back(*backing).reset(context.unknowns.uniqueIndex());
  }
  return memory;
}

void Launch::bind(std::vector<Storage>& storages, bool local) {
  for (Binding& binding : bindings) {
    if (!binding.isNull && binding.isShared() && (binding.space == ir::Space::Local) == local) {
      binding.storage = &storages[binding.slot];
    }
  }
}

std::set<std::uint32_t> Launch::regionsOf(const std::vector<bool>& objects) const {
  std::set<std::uint32_t> regions;
  for (std::size_t object = 0; object < objects.size(); ++object) {
    if (objects[object]) regions.insert(bindings[object].region);
  }
  return regions;
}

void Launch::restartLogging(const Binding& binding) const {
  precision.logged.insert(binding.region);
  throw Restart{};
}

void Launch::restartUnordered(const Binding& binding) const {
  precision.unordered.try_emplace(binding.region);
  throw Restart{};
}

void Launch::restartSearching() const {
  precision.search = true;
  throw Restart{};
}

}  // namespace clprove::explore
