#pragma once

#include <cstdint>
#include <vector>

#include "explore/launch.hpp"
#include "explore/machine/paths.hpp"
#include "explore/memory/addresses.hpp"
#include "explore/memory/memory.hpp"

namespace clprove::explore {

/// Runs work-items between the points at which a scheduler must decide something.
class Interpreter {
 public:
  /// The stops that are wanted beyond meetings and atomics.
  enum class Grain : std::uint8_t { Intervals, Fences, Accesses };

  Interpreter(Launch& launch, Grain grain);

  /// Runs until the work-item stops, and sets its `stop`.
  void run(WorkItem& item);
  /// Carries out the access at which the work-item has stopped.
  void access(WorkItem& item);
  /// Makes work-items stop before the marked instructions too.
  void pauseAt(std::vector<bool> pauses);
  /// Carries out the instruction at which the work-item has paused.
  void resume(WorkItem& item) {
    item.stop = Stop::None;
    execute(item);
  }
  /// Runs a copy of a work-item on from its atomic, for as long as that touches nothing else. It
  /// must not be able to store to shared memory but by the general path.
  WorkItem tryResult(WorkItem trial, Value result) {
    pass(trial, result);
    runConcrete(trial);
    return trial;
  }
  /// Whether a result of its atomic plainly brings the work-item back there as it was.
  bool comesBack(const WorkItem& item, WorkItem trial, Value result) {
    trial = tryResult(std::move(trial), result);
    trial.stop = item.stop;
    return isAsItWas(launch_.code, item, trial);
  }
  /// For when the next trip of a loop will not simply follow the last one.
  void forgetLastTrip() { probe_.pc = ~std::uint32_t{0}; }
  /// Goes past an instruction that the scheduler has carried out, with this result.
  void pass(WorkItem& item, Value result = {}) const {
    const ir::Reg reg = steps_[item.pc].result;
    if (reg != ir::kNoReg) item.registers[reg] = result;
    ++item.pc;
    item.stop = Stop::None;
  }

  [[nodiscard]] Value operand(const WorkItem& item, std::size_t number) const {
    return item.registers[launch_.code.at(item.pc).operands[number]];
  }
  [[nodiscard]] Pointer pointer(const WorkItem& item, std::size_t number) const {
    return {operand(item, number), operand(item, number + 1)};
  }

  Memory memory;
  Paths paths;

 private:
  /// A loop's state at its backward jump, kept to see whether a trip changes anything.
  struct Probe {
    std::uint64_t item = 0;
    std::uint32_t pc = 0;
    term::Term guard = term::kNone;
    std::uint64_t changes = 0;
    std::vector<Value> live;
    unsigned tripsLeft = 0;
  };

  /// Returns about what it cost, in the ticks of Meter.
  std::uint64_t runConcrete(WorkItem& item);
  bool loadFast(WorkItem& item, const Step& step);
  bool storeFast(WorkItem& item, const Step& step);
  bool computeFast(WorkItem& item, const Step& step);
  void screen(const WorkItem& item);
  void execute(WorkItem& item);
  Value evaluate(WorkItem& item);
  Value query(WorkItem& item);
  void state(WorkItem& item);
  void checkSubscript(WorkItem& item);
  void reset(WorkItem& item);
  void loop(WorkItem& item);
  bool isStuck(const WorkItem& item);
  [[nodiscard]] bool touchesSharedMemory(const WorkItem& item) const;

  Launch& launch_;
  Context& context_;
  Grain grain_;
  std::vector<bool> pauses_;  ///< By instruction; empty if there are none.
  std::vector<Step> pausingSteps_;
  const Step* steps_;
  std::uint32_t stepCount_;
  Addresses addresses_;
  std::vector<std::optional<term::SymbolId>> undefined_;  ///< By instruction.
  std::uint32_t fuel_;                                    ///< Backward jumps until the next probe.
  Probe probe_;
  unsigned probesAfterFault_ = 0;
};

}  // namespace clprove::explore
