// The interpreter's inner loop. It runs steps for as long as they need no check beyond a few
// comparisons, allocating nothing, and leaves each other step to Interpreter::execute.
#include <algorithm>

#include "explore/machine/arithmetic.hpp"
#include "explore/machine/interpreter.hpp"

namespace clprove::explore {

using Kind = Step::Kind;
using term::signExtend;

namespace {

/// One step on concrete operands. It holds references, so that a step loads only what it uses.
struct Operands {
  const std::uint64_t& a;
  const std::uint64_t& b;
  const std::uint8_t& bits;

  [[nodiscard]] std::int64_t asSigned(std::uint64_t value) const {
    if (bits == 32) [[likely]]
      return static_cast<std::int32_t>(value);
    return signExtend(value, bits);
  }
  [[nodiscard]] std::int64_t signedA() const { return asSigned(a); }
  [[nodiscard]] std::int64_t signedB() const { return asSigned(b); }
  [[nodiscard]] bool fits(std::int64_t result) const { return asSigned(result) == result; }
  /// Narrow division is much faster than wide.
  [[nodiscard]] bool isNarrow() const { return ((a | b) >> 31) == 0 && bits >= 32; }
  [[nodiscard]] std::uint32_t narrowA() const { return static_cast<std::uint32_t>(a); }
  [[nodiscard]] std::uint32_t narrowB() const { return static_cast<std::uint32_t>(b); }
};

}  // namespace

[[gnu::always_inline]] inline bool Interpreter::loadFast(WorkItem& item, const Step& step) {
  Binding& binding = launch_.bindings[item.registers[step.a].bits];
  const std::uint64_t offset = item.registers[step.b].bits;
  const std::uint64_t at = offset + binding.start;
  if (offset >= binding.fastLimit || offset + step.aux > binding.fastLimit ||
      ((at | ~binding.alignmentMask) & step.mask) != 0) {
    return false;
  }
  const Storage& storage = binding.isShared() ? *binding.storage : item.memory[binding.slot];
  if (!storage.isOneCell(at, step.aux)) return false;
  const Value value = storage.at(at);
  if (!value.isConcrete()) {
    const term::Node& node = context_.terms.node(value.term);
    if ((node.type != step.type && !context_.relevance.isPlaceholder(value)) ||
        (item.guard != term::kTrue && node.op == term::Op::Ite)) {
      return false;
    }
  }
  if (binding.shadow != nullptr &&
      !binding.shadow->touch(at, step.aux, Shadow::kShared, item.index)) {
    launch_.restartLogging(binding);
  }
  item.registers[step.result] = value;
  return true;
}

[[gnu::always_inline]] inline bool Interpreter::storeFast(WorkItem& item, const Step& step) {
  Binding& binding = launch_.bindings[item.registers[step.a].bits];
  const std::uint64_t offset = item.registers[step.b].bits;
  const std::uint64_t at = offset + binding.start;
  if (offset >= binding.fastLimit || offset + step.aux > binding.fastLimit ||
      ((at | ~binding.alignmentMask) & step.mask) != 0 || item.guard != term::kTrue) {
    return false;
  }
  Storage& storage = binding.isShared() ? *binding.storage : item.memory[binding.slot];
  const Value value = item.registers[step.c];
  if (!storage.isOneCell(at, step.aux) ||
      (binding.space == ir::Space::Global && !value.isConcrete() &&
       context_.terms.has(value.term, term::kHasUninitialized))) {
    return false;
  }
  if (binding.shadow != nullptr &&
      !binding.shadow->touch(at, step.aux, Shadow::kExclusive, item.index)) {
    launch_.restartLogging(binding);
  }
  storage.set(at, value);
  ++binding.plainWrites;
  ++launch_.changes;
  launch_.sharedChanges += binding.isShared() ? 1 : 0;
  return true;
}

/// For the steps that only make a term.
inline bool Interpreter::computeFast(WorkItem& item, const Step& step) {
  if (step.plainOperands == 0 || (step.op == term::Op::Ite && item.guard != term::kTrue)) {
    return false;
  }
  term::Store& terms = context_.terms;
  const Relevance& relevance = context_.relevance;
  Value* const registers = item.registers.data();
  const ir::Reg b = step.b;
  const ir::Reg c = step.plainOperands > 2 ? step.c : b;
  if (relevance.isPlaceholder(registers[step.a]) || relevance.isPlaceholder(registers[b]) ||
      relevance.isPlaceholder(registers[c])) {
    for (const ir::Reg reg : {step.a, b, c}) {
      if (terms.has(registers[reg].term, term::kHasUninitialized)) return false;
    }
    registers[step.result] = relevance.placeholder();
    return true;
  }
  const auto termIn = [&](ir::Reg reg) __attribute__((always_inline)) {
    const Value& value = registers[reg];
    return value.isConcrete() ? terms.constant(launch_.code.typeOf(reg), value.bits) : value.term;
  };
  const term::Term first = termIn(step.a);
  const term::Term second = step.plainOperands > 1 ? termIn(b) : term::kNone;
  const term::Term third = step.plainOperands > 2 ? termIn(c) : term::kNone;
  registers[step.result] = launch_.made(
      terms.make(step.op, step.type, first, second, third, step.aux), item, &step - steps_);
  return true;
}

// One function, so that the compiler keeps the machine's state in registers.
// NOLINTNEXTLINE(readability-function-size)
std::uint64_t Interpreter::runConcrete(WorkItem& item) {
  Value* const registers = item.registers.data();
  const Step* const steps = steps_;
  const Step* const horizon = steps + std::min(item.horizon(), stepCount_);
  const Step* next = steps + item.pc;
  // Steps are not counted one by one: they are the way forward plus the jumps back.
  std::uint64_t ticks = 0;
  while (next < horizon) {
    const Step& step = *next;
    const Value& a = registers[step.a];
    const Value& b = registers[step.b];
    if ((a.term | b.term) != 0) [[unlikely]] {
      if (step.kind == Kind::Move) {
        registers[step.result] = a;
      } else if (step.kind == Kind::Select && a.isConcrete()) {
        registers[step.result] = a.bits != 0 ? b : registers[step.c];
      } else if (computeFast(item, step)) {
        ticks += Meter::kTerm;
      } else {
        break;
      }
      ++next;
      continue;
    }
    const Operands x{a.bits, b.bits, step.bits};
    std::uint64_t result = 0;
    std::int64_t exact = 0;
    const auto branch = [&](bool taken) {
      if (taken) [[likely]] {
        registers[step.result] = {1};
        next = steps + step.c;
      } else {
        registers[step.result] = {0};
        next = steps + step.otherwise;
      }
    };
    switch (step.kind) {
      case Kind::Move: result = x.a; break;
      case Kind::Add: result = x.a + x.b; break;
      case Kind::Sub: result = x.a - x.b; break;
      case Kind::Mul: result = x.a * x.b; break;
      case Kind::AddChecked:
        if (__builtin_add_overflow(x.signedA(), x.signedB(), &exact) || !x.fits(exact)) goto leave;
        result = exact;
        break;
      case Kind::SubChecked:
        if (__builtin_sub_overflow(x.signedA(), x.signedB(), &exact) || !x.fits(exact)) goto leave;
        result = exact;
        break;
      case Kind::MulChecked:
        if (__builtin_mul_overflow(x.signedA(), x.signedB(), &exact) || !x.fits(exact)) goto leave;
        result = exact;
        break;
      case Kind::UDiv:
        if (x.b == 0) goto leave;
        result = x.isNarrow() ? x.narrowA() / x.narrowB() : x.a / x.b;
        break;
      case Kind::URem:
        if (x.b == 0) goto leave;
        result = x.isNarrow() ? x.narrowA() % x.narrowB() : x.a % x.b;
        break;
      case Kind::SDiv:
        if (x.signedB() <= 0) goto leave;
        result = x.isNarrow() ? x.narrowA() / x.narrowB() : x.signedA() / x.signedB();
        break;
      case Kind::SRem:
        if (x.signedB() <= 0) goto leave;
        result = x.isNarrow() ? x.narrowA() % x.narrowB() : x.signedA() % x.signedB();
        break;
      case Kind::And: result = x.a & x.b; break;
      case Kind::Or: result = x.a | x.b; break;
      case Kind::Xor: result = x.a ^ x.b; break;
      case Kind::Shl: result = x.b < x.bits ? x.a << x.b : 0; break;
      case Kind::LShr: result = x.b < x.bits ? x.a >> x.b : 0; break;
      case Kind::AShr: result = x.signedA() >> (x.b < x.bits ? x.b : x.bits - 1); break;
      case Kind::Eq: result = x.a == x.b ? 1 : 0; break;
      case Kind::Ne: result = x.a != x.b ? 1 : 0; break;
      case Kind::Ult: result = x.a < x.b ? 1 : 0; break;
      case Kind::Ule: result = x.a <= x.b ? 1 : 0; break;
      case Kind::Slt: result = x.signedA() < x.signedB() ? 1 : 0; break;
      case Kind::Sle: result = x.signedA() <= x.signedB() ? 1 : 0; break;
      case Kind::SExt: result = x.signedA(); break;
      case Kind::Extract: result = x.a >> step.aux; break;
      case Kind::Evaluate:
        result = term::evaluateOp(step.op, step.type, step.type, step.aux, x.a, x.b, 0);
        break;
      case Kind::Select:
        registers[step.result] = x.a != 0 ? b : registers[step.c];
        ++next;
        continue;
      case Kind::Index:
        registers[step.result] = {x.a + x.signedB() * step.mask};
        ++next;
        continue;
      case Kind::Within:
        if (static_cast<std::uint64_t>(x.signedA()) >= step.mask) goto leave;
        ++next;
        continue;
      case Kind::Id:
        registers[step.result] = identify(launch_, item, static_cast<ir::Query>(step.aux), x.a);
        ++next;
        continue;
      case Kind::IndexLoad:
        registers[step.result] = {x.a + x.signedB() * step.mask};
        ++next;
        [[fallthrough]];
      case Kind::Load:
        if (!loadFast(item, *next)) goto leave;
        ++next;
        continue;
      case Kind::IndexStore:
        registers[step.result] = {x.a + x.signedB() * step.mask};
        ++next;
        [[fallthrough]];
      case Kind::Store:
        if (!storeFast(item, *next)) goto leave;
        ++next;
        continue;
      case Kind::AddCheckedLoop:
        if (__builtin_add_overflow(x.signedA(), x.signedB(), &exact) || !x.fits(exact)) goto leave;
        registers[step.result] = {exact & step.mask};
        ++next;
        [[fallthrough]];
      case Kind::Loop:
        if (item.guard != term::kTrue || fuel_ <= 1) goto leave;
        --fuel_;
        ticks += next - (steps + next->c);
        [[fallthrough]];
      case Kind::Jump: next = steps + next->c; continue;
      case Kind::Branch: next = steps + (x.a != 0 ? step.c : step.otherwise); continue;
      case Kind::BranchEq: branch(x.a == x.b); continue;
      case Kind::BranchNe: branch(x.a != x.b); continue;
      case Kind::BranchUlt: branch(x.a < x.b); continue;
      case Kind::BranchUle: branch(x.a <= x.b); continue;
      case Kind::BranchSlt: branch(x.signedA() < x.signedB()); continue;
      case Kind::BranchSle: branch(x.signedA() <= x.signedB()); continue;
      case Kind::Meet: item.stop = Stop::Convergent; goto leave;
      case Kind::Other: goto leave;
      default: __builtin_unreachable();
    }
    registers[step.result] = {result & step.mask};
    ++next;
  }
leave:
  ticks += next - (steps + item.pc);
  item.pc = next - steps;
  return ticks;
}

void Interpreter::run(WorkItem& item) {
  while (item.stop == Stop::None) {
    const std::uint64_t ticks = runConcrete(item);
    launch_.charge(ticks + Meter::kGeneralStep, item.pc);
    if (context_.relevance.isSkipping()) screen(item);
    if (item.stop != Stop::None) return;
    if (item.pc >= item.horizon()) {
      paths.join(item);
    } else if (launch_.code.at(item.pc).opcode == ir::Opcode::Compute) {
      pass(item, compute(launch_, item));
    } else if (!pauses_.empty() && pauses_[item.pc]) {
      item.stop = Stop::Pause;
    } else {
      execute(item);
    }
  }
}

}  // namespace clprove::explore
