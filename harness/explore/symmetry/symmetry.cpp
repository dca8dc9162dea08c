#include "explore/symmetry/symmetry.hpp"

#include <algorithm>
#include <map>

namespace clprove::explore {

using term::kI64;
using term::Op;
using term::Term;

namespace {

/// Calls `visit` with each Knowledge of a group, in an order that only its shape decides.
template <typename Order, typename Visit>
void forEachKnowledge(Order& group, Words& shape, const Visit& visit) {
  for (auto& known : group.known) visit(known);
  for (auto& [index, item] : group.items) {
    shape.insert(shape.end(), {index, item.fenced.size(), item.pending.size()});
    for (auto& known : item.known) visit(known);
    for (auto& handover : item.fenced) {
      shape.insert(shape.end(),
                   {handover.space, handover.through, static_cast<unsigned>(handover.needs),
                    static_cast<unsigned>(handover.scope)});
      visit(handover.knowledge);
    }
  }
}

/// A part of one of a group's bundles: its place among those, and a work-item's index or kWhole.
using Part = std::pair<std::uint32_t, std::uint64_t>;
constexpr std::uint64_t kWhole = ~std::uint64_t{0};

class RoleMaker {
 public:
  RoleMaker(Stepper& stepper, State& state)
      : stepper_(stepper),
        launch_(stepper.launch),
        context_(launch_.context),
        bundles_(stepper.history.bundles),
        state_(state),
        bundlesOf_(state.groups.size()) {
    for (const std::uint64_t number : state.ordering.bundles.members())
      bundlesOf_[bundles_[number].group].push_back(number);
  }

  /// The evenly spaced runs of groups that are alike, longest first.
  std::vector<std::vector<std::uint64_t>> findAlike() {
    std::vector<std::vector<std::uint64_t>> runs;
    absl::flat_hash_map<Words, std::size_t> latestOfShape;
    for (std::uint64_t id = 0; id < state_.groups.size(); ++id) {
      if (!state_.groups[id]) continue;
      const auto [entry, isNew] = latestOfShape.try_emplace(shapeOf(id), runs.size());
      const auto goesOn = [&](const std::vector<std::uint64_t>& run) {
        return run.size() < 2 || id - run.back() == run[1] - run[0];
      };
      if (isNew || !goesOn(runs[entry->second])) {
        entry->second = runs.size();
        runs.emplace_back();
      }
      runs[entry->second].push_back(id);
    }
    std::erase_if(runs, [](const auto& run) { return run.size() < 2; });
    std::ranges::stable_sort(runs, std::greater(), [](const auto& run) { return run.size(); });
    return runs;
  }

  void run(Roles& roles, const std::vector<std::uint64_t>& ids, std::uint32_t peers) {
    roles_ = &roles;
    ids_ = ids;
    groups_.clear();
    groupIds_.clear();
    for (const std::uint64_t id : ids) groups_.push_back(&state_.ownGroup(id));
    for (std::uint32_t index = 0; index < groups_[0]->members.size(); ++index)
      generaliseItems(index);
    for (std::size_t object = 0; object < groups_[0]->local.size(); ++object)
      generaliseStorage(
          [&](std::uint32_t role) -> Storage& { return groups_[role]->local[object]; });
    generaliseHistory();
    for (const std::uint64_t id : ids) {
      Group& group = state_.ownGroup(id);
      group.peers = peers;
      for (auto& member : group.members) own(member).node = kNoNode;
      stepper_.noteStops(state_, id, false);
    }
  }

 private:
  [[nodiscard]] std::map<std::uint64_t, Part> partsOf(std::uint64_t id) const {
    std::map<std::uint64_t, Part> parts;
    for (std::uint32_t column = 0; column < bundlesOf_[id].size(); ++column) {
      const std::uint32_t number = bundlesOf_[id][column];
      parts[bundles_[number].mark] = {column, kWhole};
      // The mark of a bundle by one work-item says no more than that work-item's part.
      for (const std::uint64_t item : bundles_[number].items) {
        if (const auto mark = bundles_.findMark(number, item))
          parts[*mark] = {column, item % launch_.grid.groupSize()};
      }
    }
    return parts;
  }

  static void describeCells(Storage& storage, Words& shape) {
    shape.insert(shape.end(),
                 {storage.listWrites() ? 0 : reinterpret_cast<std::uintptr_t>(&storage),
                  storage.cellBytes()});
    for (std::uint64_t at = storage.nextWritten(0); at != Storage::kEnd;
         at = storage.nextWritten(at + 1))
      shape.push_back(at);
    shape.push_back(Storage::kEnd);
  }

  Words shapeOf(std::uint64_t id) {
    Group& group = state_.ownGroup(id);
    const plan::Extent size = launch_.grid.sizeOf(id);
    Words shape(size.begin(), size.end());
    for (auto& member : group.members) {
      WorkItem& item = own(member).item;
      shape.insert(shape.end(), {item.pc, item.hangs ? 1U : 0U});
      if (item.stop == Stop::Ended) continue;
      for (const ir::Loop& loop : launch_.code.function.loops) {
        const Value trips = item.registers[loop.counter];
        if (std::ranges::count(launch_.code.liveBefore(item.pc), loop.counter) != 0)
          shape.insert(shape.end(), {trips.bits, trips.term});
      }
      for (std::size_t at = 0; isStep(item.stop) && at < 2; ++at) {
        const Value address = item.registers[launch_.code.at(item.pc).operands[at]];
        shape.insert(shape.end(), {address.bits, address.term});
      }
      for (Storage& storage : item.memory) describeCells(storage, shape);
    }
    group.copies.describe(shape);
    for (Storage& storage : group.local) describeCells(storage, shape);
    context_.session.budget.burn(shape.size() / 8);
    if (!state_.ordering.groups[id]) return shape;

    const GroupOrder& order = *state_.ordering.groups[id];
    for (const std::uint32_t number : bundlesOf_[id]) {
      const Access& first = bundles_.accessesOf(number)[0];
      shape.insert(shape.end(), {first.region, first.use.writes ? 1U : 0U, first.copy, first.event,
                                 std::ranges::binary_search(order.open, number) ? 1U : 0U});
    }
    const std::map<std::uint64_t, Part> parts = partsOf(id);
    forEachKnowledge(order, shape, [&](const Knowledge& known) {
      for (const std::uint64_t mark : known->accesses.members())
        shape.insert(shape.end(), {parts.at(mark).first, parts.at(mark).second});
      shape.push_back(kWhole);
    });
    return shape;
  }

  template <typename StorageOf>
  void generaliseStorage(const StorageOf& storageOf) {
    const Storage model = storageOf(0);
    const bool isTyped = model.backing().cellType.bytes() == model.cellBytes();
    const term::Type type =
        isTyped ? model.backing().cellType : term::Type::integer(8 * model.cellBytes());
    std::vector<Value> values(ids_.size());
    for (std::uint64_t at = model.nextWritten(0); at != Storage::kEnd;
         at = model.nextWritten(at + 1)) {
      for (std::uint32_t rank = 0; rank < values.size(); ++rank)
        values[rank] = storageOf(rank).at(at);
      values = roles_->generalise(values, type);
      for (std::uint32_t role = 0; role < values.size(); ++role)
        storageOf(role).set(at, values[role]);
      context_.session.budget.burn(values.size());
    }
  }

  void generaliseItems(std::uint32_t index) {
    term::Store& terms = context_.terms;
    const auto itemOf = [&](std::uint32_t role) -> WorkItem& {
      return groups_[role]->members[index]->item;
    };
    if (itemOf(0).stop == Stop::Ended) return;
    std::vector<Value> values(ids_.size());
    for (const ir::Reg reg : launch_.code.liveBefore(itemOf(0).pc)) {
      for (std::uint32_t rank = 0; rank < values.size(); ++rank)
        values[rank] = itemOf(rank).registers[reg];
      values = roles_->generalise(values, launch_.code.typeOf(reg));
      for (std::uint32_t role = 0; role < values.size(); ++role)
        itemOf(role).registers[reg] = values[role];
      context_.session.budget.burn(values.size() / 4);
    }
    for (std::size_t object = 0; object < itemOf(0).memory.size(); ++object)
      generaliseStorage(
          [&](std::uint32_t role) -> Storage& { return itemOf(role).memory[object]; });
    const plan::Extent& counts = launch_.grid.groups;
    for (std::uint32_t role = groupIds_.size(); role < ids_.size(); ++role) {
      Term rest = context_.term(roles_->affine(role, kI64, ids_[0], ids_[1] - ids_[0]), kI64);
      std::array<Value, 3>& id = groupIds_.emplace_back();
      for (unsigned d = 0; d < launch_.grid.dimensions; ++d) {
        const bool isLast = d + 1 == launch_.grid.dimensions;
        id[d] = context_.value(isLast ? rest
                                      : terms.binary(Op::URem, rest, context_.number(counts[d])));
        rest = terms.binary(Op::UDiv, rest, context_.number(counts[d]));
      }
    }
    for (std::uint32_t role = 0; role < ids_.size(); ++role) itemOf(role).groupId = groupIds_[role];
  }

  /// The accesses that any of the groups has made in its bundle at one place, with offsets that are
  /// counted from `stride * rank`. What they do not agree on is left open.
  std::vector<Access> unite(std::uint32_t column, std::uint64_t stride) {
    const std::uint64_t size = launch_.grid.groupSize();
    const Value anywhere{0, context_.unknowns.fresh(kI64)};
    std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint64_t, bool, unsigned>, Access> all;
    for (std::uint64_t rank = 0; rank < ids_.size(); ++rank) {
      for (Access access : bundles_.accessesOf(bundlesOf_[ids_[rank]][column])) {
        access.item %= size;
        access.offset =
            access.offset.isConcrete() ? Value{access.offset.bits - stride * rank} : anywhere;
        const unsigned use =
            access.size << 16 | access.use.family << 1 | (access.use.modifies ? 1 : 0);
        Access& known = all.try_emplace({access.item, access.pc, access.offset.bits,
                                         access.offset.isConcrete(), use},
                                        access)
                            .first->second;
        if (known.guard != access.guard) known.guard = term::kTrue;
      }
      context_.session.budget.burn(bundles_[bundlesOf_[ids_[rank]][column]].count);
    }
    std::vector<Access> accesses;
    accesses.reserve(all.size());
    for (const auto& [key, access] : all) accesses.push_back(access);
    return accesses;
  }

  void generaliseHistory() {
    const std::uint64_t size = launch_.grid.groupSize();
    std::vector<std::vector<std::uint32_t>> numbers(ids_.size());
    for (std::uint32_t column = 0; column < bundlesOf_[ids_[0]].size(); ++column) {
      const auto firstOf = [&](std::uint32_t rank) {
        return bundles_.accessesOf(bundlesOf_[ids_[rank]][column])[0].offset;
      };
      const std::uint64_t stride = firstOf(0).isConcrete() && firstOf(1).isConcrete()
                                       ? firstOf(1).bits - firstOf(0).bits
                                       : 0;
      const std::vector<Access> common = unite(column, stride);
      for (std::uint32_t role = 0; role < ids_.size(); ++role) {
        std::vector<Access> accesses = common;
        for (Access& access : accesses) {
          access.item += ids_[role] * size;
          if (access.offset.isConcrete())
            access.offset = roles_->affine(role, kI64, access.offset.bits, stride);
          if (access.use == kWrite)
            access.value = {0, context_.unknowns.fresh(term::Type::integer(8 * access.size))};
        }
        context_.session.budget.burn(4 * accesses.size());
        numbers[role].push_back(bundles_.numberOf(std::move(accesses), false, column + 1));
      }
    }
    for (std::uint32_t role = 0; role < ids_.size(); ++role)
      replaceBundles(ids_[role], numbers[role]);
  }

  void replaceBundles(std::uint64_t id, const std::vector<std::uint32_t>& numbers) {
    if (numbers.empty()) return;
    GroupOrder& order = own(state_.ordering.groups[id]);
    const std::vector<std::uint32_t>& old = bundlesOf_[id];
    for (const std::uint32_t number : old) state_.ordering.bundles.remove(number);
    for (const std::uint32_t number : numbers) state_.ordering.bundles.add(number);
    for (std::uint32_t& number : order.open)
      number = numbers[std::ranges::find(old, number) - old.begin()];
    std::sort(order.open.begin(), order.open.end());
    const std::map<std::uint64_t, Part> parts = partsOf(id);
    Words shape;
    forEachKnowledge(order, shape, [&](Knowledge& known) {
      Knowledge::Contents contents;
      for (const std::uint64_t mark : known->accesses.members()) {
        const auto [column, index] = parts.at(mark);
        const std::uint64_t item = id * launch_.grid.groupSize() + index;
        contents.accesses.add(bundles_.useMark(
            numbers[column], index == kWhole ? std::nullopt : std::optional(item)));
      }
      known = Knowledge(std::move(contents));
    });
  }

  Stepper& stepper_;
  Launch& launch_;
  Context& context_;
  Bundles& bundles_;
  State& state_;
  std::vector<std::vector<std::uint32_t>> bundlesOf_;  ///< By group, oldest first.
  Roles* roles_ = nullptr;
  std::vector<std::uint64_t> ids_;
  std::vector<Group*> groups_;
  std::vector<std::array<Value, 3>> groupIds_;
};

}  // namespace

std::vector<Symmetry> Symmetry::impose(Stepper& stepper, State& state) {
  Launch& launch = stepper.launch;
  if (state.isBroken || !stepper.runsAll() || launch.code.facts.assumes) return {};
  RoleMaker maker(stepper, state);
  std::vector<std::vector<std::uint64_t>> sets = maker.findAlike();
  if (sets.empty()) return {};
  if (launch.precision.peers == Peers::Largest) sets.resize(1);
  std::vector<Symmetry> all;
  for (const std::vector<std::uint64_t>& ids : sets) {
    all.push_back({&launch, sets.size() > 1 ? Peers::Largest : Peers::None,
                   std::make_shared<Roles>(launch.context, ids.size()), ids});
    stepper.history.bundles.spots.addRanks(all.back().roles->ranks());
  }
  for (std::uint32_t at = 0; at < all.size(); ++at) maker.run(*all[at].roles, sets[at], at + 1);
  stepper.onSplit = [all](Term condition) {
    for (const Symmetry& one : all) {
      if (!one.roles->spanOf(condition).empty()) one.abandon();
    }
  };
  return all;
}

void Symmetry::abandon() const {
  launch->precision.peers = fallback;
  throw Restart{};
}

}  // namespace clprove::explore
