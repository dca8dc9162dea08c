#pragma once

#include <map>

#include "summary/trace/trace.hpp"

namespace clprove::summary {

/// Runs the code once, on both sides of each branch.
class Tracer {
 public:
  Tracer(Setting& setting, Unrolling unrolling);
  Trace run();

 private:
  struct Value {
    Term term = kNone;
    Term undefined = kFalse;  ///< When it rests on something uninitialised.
    friend bool operator==(const Value&, const Value&) = default;
  };
  /// An address, as a term and a distance from it.
  struct Place {
    std::uint32_t region = 0;
    Term base = kNone;
    std::int64_t position = 0;
    friend auto operator<=>(const Place&, const Place&) = default;  // NOLINT
  };
  /// What the work-item has last stored or loaded there. Nobody else can have changed it without a
  /// race.
  struct Cell {
    Value value;
    std::size_t store = 0;  ///< From 1: the access that wrote it.
  };
  enum Ordered : std::uint8_t { kLocal, kGlobal };
  struct State {
    PathId path = 0;
    std::vector<Value> registers;
    std::map<Place, Cell> cells;
    std::array<std::vector<LastBarrier>, 2> intervals;  ///< By Ordered.
  };
  /// The states that wait at each instruction.
  using Arrivals = std::map<std::uint32_t, std::vector<State>>;
  struct Mark;
  /// Where a carried value is kept.
  struct Slot {
    ir::Reg reg = ir::kNoReg;
    bool isUndefined = false;
    Place place;
  };

  /// For carried values that alternate, by their number: what they are in odd iterations.
  using Alternates = std::map<std::size_t, Term>;

  /// Drops the cells for which `edit` gives true.
  template <typename Edit>
  static void editCells(State& state, const Edit& edit) {
    for (auto at = state.cells.begin(); at != state.cells.end();)
      at = edit(at->first, at->second) ? state.cells.erase(at) : std::next(at);
  }

  // paths.cpp
  PathId extend(PathId path, Term condition);
  Term conditionBetween(PathId ancestor, PathId path);
  Term narrowed(PathId path, Term conversion);
  bool isAlone(PathId ancestor, const std::vector<State>& others);
  State mergeAll(std::uint32_t pc);
  void merge(State& into, const State& other, Term isFirst, std::uint32_t pc);
  void branch(State state, const ir::Instruction& instruction);
  /// Runs what waits up to the end of the span, and gives the state that jumps back.
  std::optional<State> runWithin(const explore::LoopSpan& span);

  // loops.cpp
  void runLoop(const explore::LoopSpan& span, State state);
  bool unroll(const explore::LoopSpan& span, State state);
  LoopId summarise(const explore::LoopSpan& span, State state, const Alternates& alternates = {});
  std::vector<Slot> openLoop(LoopId id, State& state, const Alternates& alternates);
  void closeLoop(LoopId id, const std::vector<Slot>& slots, const std::optional<State>& back,
                 std::size_t firstSymbol);
  void resolveIntervals(LoopId id, const State& entry, const std::optional<State>& back,
                        Arrivals& exits);
  void leaveLoop(LoopId id, Arrivals exits);
  void takeHint(State state, std::uint32_t start);
  bool needsUnrolling(const Loop& loop, std::size_t firstIndex);

  // variables.cpp
  void assumeWayBack(const Loop& loop, State& back);
  void findInductionVariables(Loop& loop, std::size_t firstSymbol);
  Term stepOf(const Loop& loop, const Carried& carried, Term value);
  Alternates alternatesOf(const Loop& loop);

  // instructions.cpp
  void execute(State& state, const ir::Instruction& instruction);
  Value compute(State& state, const ir::Instruction& instruction);
  Value ofPointers(State& state, const ir::Instruction& instruction);
  Term partyOf(State& state, const ir::Instruction& instruction);
  Value meet(State& state, const ir::Instruction& instruction);
  void assume(const State& state, ir::Reg condition);
  Term readsOutside(std::uint32_t region);
  void require(const State& state, plan::Kind kind, Term holds);
  /// The operand, which must be initialised.
  Term use(const State& state, ir::Reg reg);
  Term unknown(Type type, Origin origin, std::optional<term::Symbol::Range> range = {});
  /// Of a value that is new each time that a work-item comes here.
  [[nodiscard]] Dependence eachTime(std::uint8_t ids = Dependence::kLocalIds |
                                                       Dependence::kGroupIds) const;
  [[noreturn]] void refuse(const std::string& what) const;
  Term number(std::uint64_t value) { return terms_.constant(term::kI64, value); }

  // memory.cpp
  struct Target {
    std::uint32_t object;
    PathId path;
    Term condition;
    Term offset;
  };
  std::vector<std::pair<std::uint32_t, Term>> objectsOf(Term object);
  std::vector<Target> locate(State& state, const ir::Instruction& instruction, unsigned operand,
                             unsigned alignment);
  Place placeOf(const Target& target, std::uint64_t skip = 0);
  std::size_t record(const State& state, const Target& target, Access access);
  Term unwrittenBy(std::size_t access);
  Term withFieldBounds(const Memory& memory, Term offset, Term value);
  Term initialValue(const Memory& memory, Term offset, Type type);
  Value read(State& state, const Target& target, std::uint64_t skip, Type type, std::size_t access);
  void forget(State& state, const Place& place, std::uint64_t bytes);
  void write(State& state, const std::vector<Target>& targets, std::vector<Term> values,
             std::uint64_t bytes);
  Value load(State& state, const ir::Instruction& instruction);
  void transfer(State& state, const ir::Instruction& instruction);
  Value atomic(State& state, const ir::Instruction& instruction);
  void reset(State& state, std::uint32_t object);

  Setting& setting_;
  term::Store& terms_;
  Symbols& symbols_;
  const explore::Code& code_;
  Unrolling unrolling_;
  Trace trace_;
  Arrivals arrivals_;
  std::uint32_t pc_ = 0;
  LoopId loop_ = 0;
  std::uint64_t steps_ = 0;
  Term hinting_ = symbols_.add(term::kBool, {.name = "hinting"});
  Term hint_ = kNone;          ///< The last one met.
  std::vector<Term> indices_;  ///< Private offsets and shift counts, which are best constant.
  std::map<const explore::LoopSpan*, bool> isUnrolled_;  ///< As it went the last time.
  std::size_t fixedAccesses_ =
      0;  ///< So many lie before a loop or a warp's barrier, and cannot grow.
  /// By region, address, type and loop.
  std::map<std::tuple<std::uint32_t, Term, std::uint8_t, LoopId>, Term> initialValues_;
  std::map<std::uint64_t, Term> deviceConstants_;
  std::map<std::uint32_t, Term> addresses_;  ///< By region.
};

}  // namespace clprove::summary
