#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "explore/context.hpp"
#include "explore/grid.hpp"
#include "explore/machine/work_item.hpp"
#include "explore/memory/demand.hpp"
#include "explore/memory/restrictions.hpp"
#include "explore/memory/storage.hpp"
#include "explore/precision.hpp"
#include "explore/races/shadow.hpp"

namespace clprove::explore {

class WarpOrder;

/// What one of a function's objects is in one launch.
struct Binding {
  /// Concrete accesses that end at or below this are in bounds and need only `shadow`.
  std::uint64_t fastLimit = 0;
  std::uint64_t start = 0;     ///< In the storage, of a part of a buffer.
  Storage* storage = nullptr;  ///< Of a shared object.
  Shadow* shadow = nullptr;
  std::uint32_t slot = 0;  ///< In the world's, the group's or the work-item's list, by space.
  std::uint64_t alignmentMask = 0;  ///< The address of the object has none of these bits.
  ir::Space space = ir::Space::Private;

  const ir::Object* object = nullptr;
  bool isNull = false;
  Value size;                ///< In bytes, unless `demand` is set.
  Demand* demand = nullptr;  ///< For an object whose size is to be inferred.
  bool isLogged = false;     ///< Its accesses go to the race detector.
  bool isImage = false;
  bool isRestricted = false;      ///< Its accesses go to Restrictions.
  bool isNeverFast = false;       ///< `fastLimit` stays 0 however much is known to be in bounds.
  std::uint64_t plainWrites = 0;  ///< Counts those that are not atomic.
  std::uint32_t region = 0;       ///< The lowest object that shares its memory.

  [[nodiscard]] bool isShared() const { return space != ir::Space::Private; }
  /// "tmp[8]", "tile[2][3]", "out[1].x".
  [[nodiscard]] std::string nameAt(std::int64_t offset) const;
};

/// A claim that the code itself makes.
struct Ensured {
  term::Term condition;
  Site site;
};

/// One launch with its arguments bound: what the interpreter and the schedulers work on.
struct Launch {
  Launch(Context& run, std::uint32_t number, const Grid& space, Precision& methods)
      : context(run), index(number), code(*run.code[number]), grid(space), precision(methods) {}

  [[nodiscard]] FaultKey key(plan::Kind kind, std::uint32_t pc) const {
    return {kind, index, pc, pc};
  }
  /// Counts work, in the ticks of Meter, that was done at this instruction.
  void charge(std::uint64_t ticks, std::uint32_t pc) const {
    const auto where = [&]() -> auto& { return code.siteOf(pc).location; };
    if (context.session.meter.charge(ticks, where)) context.checkpoint();
  }
  /// For before a question to the solver, so that a time-out in it names the line.
  void workOn(std::uint32_t pc) const { context.session.budget.workOn(code.siteOf(pc).location); }
  /// "work-item 3", or the name of a function that is not a kernel.
  [[nodiscard]] std::string nameOf(std::uint64_t item) const;
  /// A fault at one instruction, whose label says that the work-item does `deed`.
  [[nodiscard]] ReplayedFault faultAt(std::uint64_t item, std::uint32_t pc, std::string message,
                                      const std::string& deed) const;
  /// Reports a fault if `value` may be uninitialised when it is used as `purpose` says.
  void requireDefined(const WorkItem& item, Value value, term::Term guard,
                      const std::function<std::string()>& purpose) const {
    if (!value.isConcrete() && context.terms.has(value.term, term::kHasUninitialized)) {
      reportUndefined(item, value.term, guard, purpose);
    }
  }
  std::uint64_t freshIndex(WorkItem& item) const {
    return isStepped ? context.unknowns.indexFor(index, item.id, item.serial++)
                     : context.unknowns.uniqueIndex();
  }
  term::Term arbitrary(WorkItem& item, term::Type type) const {
    return context.unknowns.arbitrary(type, freshIndex(item));
  }
  /// The result of the instruction at `pc`, which is noted if a replay may have to say who made it.
  Value made(term::Term result, const WorkItem& item, std::uint32_t pc) const {
    if (context.isReplay()) [[unlikely]]
      noteMaker(result, item, pc);
    return context.value(result);
  }
  /// What the current instruction gives where it faults, if the run goes on: any value.
  term::Term spoiled(WorkItem& item, term::Type type) const;

  /// Puts a work-item at the start of the code. `group` is its linear group id.
  void start(WorkItem& item, std::uint64_t group, std::uint32_t indexInGroup) const;
  /// Gives a started work-item another place in its group.
  static void place(WorkItem& item, std::uint32_t indexInGroup);
  /// Moves a started work-item to the same place in another group of the same size.
  void restart(WorkItem& item, std::uint64_t group, const std::array<Value, 3>& groupId) const;
  [[nodiscard]] std::vector<Storage> newLocalMemory() const;
  /// Points the bindings of local, or of global and constant, objects into a list of storages.
  void bind(std::vector<Storage>& storages, bool local);
  /// The regions of the marked objects.
  [[nodiscard]] std::set<std::uint32_t> regionsOf(const std::vector<bool>& objects) const;
  /// Notes in the precision that the object needs the race detector.
  [[noreturn]] void restartLogging(const Binding& binding) const;
  /// Notes that the order of the atomics on the object matters.
  [[noreturn]] void restartUnordered(const Binding& binding) const;
  [[noreturn]] void restartSearching() const;

  Context& context;
  std::uint32_t index;
  const Code& code;
  Grid grid;
  Precision& precision;

  bool isKernel = false;                             ///< By its role in the plan.
  std::vector<Binding> bindings;                     ///< By object.
  std::vector<std::pair<ir::Reg, Value>> arguments;  ///< The registers set at entry.
  std::vector<const Backing*> localBackings;
  std::vector<const Backing*> privateBackings;
  /// For each ticket, the number of the permutation that it is part of.
  absl::flat_hash_map<term::Term, std::uint32_t> tickets;
  bool isStepped = false;  ///< A search or a replay chooses its steps.
  RaceDetector* races = nullptr;
  const WarpOrder* warps = nullptr;  ///< If work-items run in lock step.
  Restrictions restrictions;
  std::vector<Ensured>* ensured = nullptr;
  std::uint64_t changes = 0;        ///< Counts writes to memory, to tell a loop that does nothing.
  std::uint64_t sharedChanges = 0;  ///< Those of them that others can see.

 private:
  void noteMaker(term::Term result, const WorkItem& item, std::uint32_t pc) const;
  void reportUndefined(const WorkItem& item, term::Term value, term::Term guard,
                       const std::function<std::string()>& purpose) const;
};

}  // namespace clprove::explore
