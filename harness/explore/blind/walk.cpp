#include "explore/blind/walk.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "explore/blind/memory.hpp"
#include "explore/blind/states.hpp"
#include "explore/meter.hpp"
#include "ir/liveness.hpp"
#include "term/evaluate.hpp"

namespace clprove::explore::blind {
namespace {

using ir::Instruction;
using ir::Opcode;
using term::Op;

constexpr std::uint64_t kMostItems = 1 << 20;
constexpr std::uint64_t kMostBytesOfStates = 480 << 20;
constexpr std::uint64_t kMostSteps = 1 << 30;
constexpr std::uint64_t kTicksOfStep = 12;
/// A path with more rounds than this is in a loop whose end the walk cannot see.
constexpr std::size_t kMostRounds = 1 << 16;
/// Paths are joined at the end of a round, and within one only after this many forks.
constexpr unsigned kForksApart = 3;
/// With fewer forks than this in the first work-item, merging paths does as well.
constexpr std::uint64_t kFewestForks = 8;

struct Value {
  /// Data is any initialised value, and Overflowed one that a signed overflow may have made.
  enum Kind : std::uint8_t { Known, Data, Overflowed, Undefined };
  static constexpr unsigned kKinds = 4;
  Kind kind = Undefined;
  std::uint64_t bits = 0;
};

bool canFollow(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Move:
    case Opcode::Compute:
    case Opcode::Index:
    case Opcode::Undefine:
    case Opcode::Id:
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Assert:
    case Opcode::Jump:
    case Opcode::Branch:
    case Opcode::Return: return true;
    default: return false;
  }
}

bool divides(Op op) { return op == Op::UDiv || op == Op::SDiv || op == Op::URem || op == Op::SRem; }

/// Whether a signed overflow in an operand would deserve a warning.
bool compares(const Instruction& instruction) {
  const Op op = instruction.op;
  return instruction.type == term::kBool || op == Op::SMin || op == Op::SMax || op == Op::UMin ||
         op == Op::UMax;
}

class Walker {
 public:
  Walker(const plan::Plan& plan, const plan::Launch& launch, const ir::Function& function,
         const Budget& budget)
      : function_(function),
        geometry_(launch.geometry),
        meter_(budget),
        liveness_(function),
        memory_(plan, launch, function),
        entry_(function.registers.size()) {
    for (std::size_t reg = 0; reg < entry_.size(); ++reg)
      if (const auto& bits = function.registers[reg].constant) entry_[reg] = {Value::Known, *bits};
    for (std::size_t at = 0; at < function.parameters.size(); ++at) {
      const std::vector<ir::Reg>& registers = function.parameters[at].registers;
      if (registers.empty()) continue;
      const auto* value = std::get_if<plan::ValueArgument>(&launch.arguments[at]);
      require(value != nullptr && value->fields.size() == registers.size());
      for (std::size_t field = 0; field < registers.size(); ++field) {
        const term::Term given = value->fields[field];
        require(plan.terms->type(given) == function.registers[registers[field]].type);
        entry_[registers[field]] = plan.terms->isConstant(given)
                                       ? Value{Value::Known, plan.terms->immediate(given)}
                                       : Value{Value::Data};
      }
    }
  }

  std::uint64_t run() {
    const plan::Extent& size = geometry_.global;
    require(size[0] * size[1] * size[2] <= kMostItems);
    std::uint64_t states = 0;
    for (item_ = 0; item_ < size[0] * size[1] * size[2]; ++item_) {
      id_ = {item_ % size[0], item_ / size[0] % size[1], item_ / size[0] / size[1]};
      states += search();
      require(forks_ >= kFewestForks);
    }
    return states;
  }

 private:
  using Mark = States::Mark;

  /// Depth first, so that a state that leads back to itself shows: the work-item might not end.
  std::uint64_t search() {
    seen_.clear();
    registers_ = entry_;
    reach(0);
    while (!stack_.empty()) {
      const States::Id state = stack_.back();
      if (seen_.mark(state) == Mark::New) {
        seen_.setMark(state, Mark::OnPath);
        advance(restore(seen_[state]), 0);
      } else {
        seen_.setMark(state, Mark::Finished);
        stack_.pop_back();
      }
    }
    return seen_.count();
  }

  /// A state is the next instruction, then each live register.
  void save(std::uint32_t pc, std::string& state) {
    state.clear();
    pack(state, pc);
    for (const ir::Reg reg : liveness_.before(pc)) {
      const Value value = registers_[reg];
      const bool isSmall = value.kind == Value::Known && value.bits + Value::kKinds > value.bits;
      pack(state, isSmall ? value.bits + Value::kKinds : std::uint64_t{value.kind});
      if (value.kind == Value::Known && !isSmall) pack(state, value.bits);
    }
  }

  std::uint32_t restore(std::string_view state) {
    const char* bytes = state.data();
    const auto pc = static_cast<std::uint32_t>(unpack(bytes));
    for (const ir::Reg reg : liveness_.before(pc)) {
      const std::uint64_t code = unpack(bytes);
      if (code >= Value::kKinds)
        registers_[reg] = {Value::Known, code - Value::kKinds};
      else
        registers_[reg] = {static_cast<Value::Kind>(code),
                           code == Value::Known ? unpack(bytes) : 0};
    }
    return pc;
  }

  void reach(std::uint32_t pc) {
    save(pc, saved_[kForksApart]);
    const States::Id state = seen_.enter(saved_[kForksApart]);
    require(seen_.mark(state) != Mark::OnPath && seen_.bytes() <= kMostBytesOfStates);
    if (seen_.mark(state) == Mark::New) stack_.push_back(state);
    require(stack_.size() <= kMostRounds);
  }

  void fork(ir::Reg condition, std::uint32_t pc, unsigned depth) {
    ++forks_;
    if (depth < kForksApart) save(pc, saved_[depth]);
    for (const std::uint64_t answer : {0, 1}) {
      if (depth < kForksApart && answer != 0) restore(saved_[depth]);
      registers_[condition] = {Value::Known, answer};
      if (depth < kForksApart)
        advance(pc, depth + 1);
      else
        reach(pc);
    }
  }

  /// Runs up to the next round of a loop or the end. `depth` counts the forks on the way.
  void advance(std::uint32_t pc, unsigned depth) {
    for (;;) {
      require(++steps_ <= kMostSteps);
      const Instruction& instruction = function_.code[pc];
      meter_.charge(kTicksOfStep, [&] { return function_.sites[instruction.site].location; });
      if (instruction.opcode == Opcode::Return) return;
      if (instruction.opcode == Opcode::Jump || instruction.opcode == Opcode::Branch) {
        const bool taken = instruction.opcode == Opcode::Jump || known(instruction, 0) != 0;
        const std::uint32_t target = taken ? instruction.target : instruction.otherwise;
        if (target <= pc) return reach(target);
        pc = target;
        continue;
      }
      const Value result = execute(instruction);
      ++pc;
      if (instruction.result == ir::kNoReg) continue;
      registers_[instruction.result] = result;
      if (result.kind == Value::Data && function_.registers[instruction.result].type == term::kBool)
        return fork(instruction.result, pc, depth);
    }
  }

  [[nodiscard]] Value operand(const Instruction& instruction, std::size_t index) const {
    return index < instruction.operands.size() ? registers_[instruction.operands[index]]
                                               : Value{Value::Known};
  }

  [[nodiscard]] term::Type typeOf(const Instruction& instruction, std::size_t index) const {
    return function_.registers[instruction.operands[index]].type;
  }

  [[nodiscard]] std::uint64_t known(const Instruction& instruction, std::size_t index) const {
    const Value value = operand(instruction, index);
    require(value.kind == Value::Known);
    return value.bits;
  }

  Value execute(const Instruction& instruction) {
    switch (instruction.opcode) {
      case Opcode::Move: return operand(instruction, 0);
      case Opcode::Compute: return compute(instruction);
      case Opcode::Id: return {Value::Known, query(instruction.query, known(instruction, 0))};
      case Opcode::Index: {
        const std::int64_t index =
            term::signExtend(known(instruction, 1), typeOf(instruction, 1).bits());
        std::int64_t offset = 0;
        require(!__builtin_mul_overflow(index, instruction.immediate, &offset) &&
                !__builtin_add_overflow(static_cast<std::int64_t>(known(instruction, 0)), offset,
                                        &offset));
        return {Value::Known, static_cast<std::uint64_t>(offset)};
      }
      case Opcode::Load:
      case Opcode::Store: {
        const Value::Kind stored = operand(instruction, 2).kind;
        require(stored != Value::Undefined);
        memory_.access(item_, instruction, known(instruction, 0), known(instruction, 1),
                       stored == Value::Overflowed);
        return {Value::Data};
      }
      case Opcode::Assert: require(known(instruction, 0) != 0); return {};
      default: return {Value::Undefined};
    }
  }

  [[nodiscard]] Value compute(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (op == Op::Ite) return operand(instruction, known(instruction, 0) != 0 ? 1 : 2);
    const Value a = operand(instruction, 0);
    const Value b = operand(instruction, 1);
    const Value c = operand(instruction, 2);
    const Value::Kind worst = std::max({a.kind, b.kind, c.kind});
    const term::Type type = typeOf(instruction, 0);
    require(worst != Value::Undefined && !(worst == Value::Overflowed && compares(instruction)));
    if (divides(op)) require(known(instruction, 1) != 0 && b.bits != type.mask());
    if (worst != Value::Known) return {instruction.noSignedWrap ? Value::Overflowed : worst};
    // Devices differ on these.
    if (type.isFloat() || instruction.type.isFloat() || op == Op::Call || op == Op::Reordered)
      return {Value::Data};
    if (instruction.noSignedWrap) {
      const Op overflows = op == Op::Add   ? Op::SAddOverflows
                           : op == Op::Sub ? Op::SSubOverflows
                                           : Op::SMulOverflows;
      require(term::evaluateOp(overflows, term::kBool, type, 0, a.bits, b.bits, 0) == 0);
    }
    return {Value::Known,
            term::evaluateOp(op, instruction.type, type, instruction.aux, a.bits, b.bits, c.bits)};
  }

  [[nodiscard]] std::uint64_t query(ir::Query what, std::uint64_t axis) const {
    require(axis < geometry_.dimensions);
    const std::uint64_t size = geometry_.global[axis];
    if (what == ir::Query::GlobalId) return geometry_.offset[axis] + id_[axis];
    if (what == ir::Query::GlobalSize) return size;
    if (what == ir::Query::GlobalOffset) return geometry_.offset[axis];
    require(geometry_.local && size % (*geometry_.local)[axis] == 0);
    const std::uint64_t local = (*geometry_.local)[axis];
    if (what == ir::Query::LocalId) return id_[axis] % local;
    if (what == ir::Query::GroupId) return id_[axis] / local;
    if (what == ir::Query::GroupCount) return size / local;
    require(what == ir::Query::LocalSize);
    return local;
  }

  const ir::Function& function_;
  const plan::Geometry& geometry_;
  Meter meter_;
  ir::Liveness liveness_;
  Memory memory_;
  std::vector<Value> entry_;

  std::uint32_t item_ = 0;
  plan::Extent id_{};
  std::vector<Value> registers_;
  States seen_;
  std::vector<States::Id> stack_;
  std::array<std::string, kForksApart + 1> saved_;
  std::uint64_t steps_ = 0;
  std::uint64_t forks_ = 0;
};

}  // namespace

std::optional<std::uint64_t> walk(const plan::Plan& plan, const plan::Launch& launch,
                                  const ir::Function& function, const Budget& budget) {
  bool loops = false;
  for (std::size_t pc = 0; pc < function.code.size(); ++pc) {
    const Instruction& instruction = function.code[pc];
    if (!canFollow(instruction)) return std::nullopt;
    loops |= instruction.opcode == Opcode::Jump && instruction.target <= pc;
  }
  if (!loops || launch.arguments.size() != function.parameters.size()) return std::nullopt;
  try {
    return Walker(plan, launch, function, budget).run();
  } catch (const Stuck&) {
    return std::nullopt;
  }
}

}  // namespace clprove::explore::blind
