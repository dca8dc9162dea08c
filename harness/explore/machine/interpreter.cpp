#include "explore/machine/interpreter.hpp"

#include <algorithm>

#include "explore/machine/arithmetic.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using ir::Opcode;
using term::kI64;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

constexpr std::uint32_t kFuel = 1 << 14;
/// A loop is not followed for long once the launch is refuted; it may well have lost its end.
constexpr unsigned kProbesAfterFault = 16;
/// A probe waits this many backward jumps for its own to come round again.
constexpr unsigned kProbeTrips = 16;

}  // namespace

Interpreter::Interpreter(Launch& launch, Grain grain)
    : memory(launch),
      paths(launch),
      launch_(launch),
      context_(launch.context),
      grain_(grain),
      steps_(launch.code.steps.data()),
      stepCount_(launch.code.steps.size()),
      addresses_(launch),
      undefined_(launch.code.steps.size()),
      fuel_(kFuel) {}

void Interpreter::pauseAt(std::vector<bool> pauses) {
  pausingSteps_ = launch_.code.stepsUpTo(pauses);
  steps_ = pausingSteps_.data();
  pauses_ = std::move(pauses);
}

bool Interpreter::touchesSharedMemory(const WorkItem& item) const {
  const auto isShared = [&](Value object) {
    return !object.isConcrete() || launch_.bindings[object.bits].isShared();
  };
  return isShared(operand(item, 0)) ||
         (launch_.code.at(item.pc).opcode == Opcode::Copy && isShared(operand(item, 2)));
}

void Interpreter::access(WorkItem& item) {
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  const Pointer first = pointer(item, 0);
  Value result;
  if (instruction.opcode == Opcode::Load) {
    result = memory.load(item, first, instruction.type, instruction.alignment);
  } else if (instruction.opcode == Opcode::Store) {
    memory.store(item, first, instruction.type, instruction.alignment, operand(item, 2));
  } else if (instruction.opcode == Opcode::Copy) {
    memory.copy(item, first, pointer(item, 2), instruction.immediate, instruction.alignment,
                item.guard);
  } else {
    memory.fill(item, first, instruction.immediate, instruction.alignment, operand(item, 2));
  }
  pass(item, result);
}

Value Interpreter::query(WorkItem& item) {
  const ir::Query query = launch_.code.at(item.pc).query;
  const Term dimension = context_.term(operand(item, 0), term::kI32);
  term::Store& terms = context_.terms;
  Term result = context_.term(identify(launch_, item, query, 3), kI64);
  for (unsigned d = 0; d < 3; ++d) {
    result = terms.ite(terms.eq(dimension, terms.constant(term::kI32, d)),
                       context_.term(identify(launch_, item, query, d), kI64), result);
  }
  return context_.value(result);
}

/// The instructions that only produce a result.
Value Interpreter::evaluate(WorkItem& item) {
  term::Store& terms = context_.terms;
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  switch (instruction.opcode) {
    case Opcode::Move: return operand(item, 0);
    case Opcode::Index: {
      const Term index =
          context_.term(operand(item, 1), launch_.code.typeOf(instruction.operands[1]));
      const Term scaled = terms.binary(Op::Mul, terms.resize(index, kI64, true),
                                       context_.number(instruction.immediate));
      return context_.value(terms.binary(Op::Add, scaled, context_.term(operand(item, 0), kI64)));
    }
    case Opcode::Undefine: {
      std::optional<term::SymbolId>& symbol = undefined_[item.pc];
      if (!symbol) {
        const ir::Variable& variable = launch_.code.function.variables[instruction.immediate];
        symbol = context_.session.symbol(
            {variable.name, {instruction.type}, term::Symbol::Role::Uninitialized, true},
            variable.declared);
      }
      return {0, terms.input(*symbol, launch_.freshIndex(item))};
    }
    case Opcode::Hinting: return {};
    case Opcode::Arbitrary:
      return {0, instruction.immediate == 1 ? context_.unknowns.spuriousFailure()
                                            : launch_.arbitrary(item, instruction.type)};
    case Opcode::DeviceConstant: {
      const std::string& name = launch_.code.function.messages[instruction.immediate];
      const std::optional<Term> chosen = context_.choice(name, instruction.type, 0);
      return chosen ? context_.value(*chosen) : Value{};
    }
    case Opcode::Subscripted: {
      const Term isOutside = context_.term(operand(item, 1), term::kBool);
      if (isOutside == term::kFalse ||
          !context_.waives(launch_.key(plan::Kind::OutOfBounds, item.pc)))
        return operand(item, 0);
      return context_.value(terms.ite(isOutside, launch_.spoiled(item, instruction.type),
                                      context_.term(operand(item, 0), instruction.type)));
    }
    case Opcode::Id: return query(item);
    case Opcode::AddressOf: return addresses_.addressOf(item, pointer(item, 0));
    case Opcode::ObjectOf: return addresses_.pointerFrom(item, operand(item, 0)).object;
    case Opcode::OffsetOf: return addresses_.pointerFrom(item, operand(item, 0)).offset;
    case Opcode::SameObject: return addresses_.sameObject(item, operand(item, 0), operand(item, 1));
    case Opcode::SpaceOf: return addresses_.spaceOf(item, operand(item, 0));
    default: return compute(launch_, item);
  }
}

/// Assume, Assert, Require, Ensure and Unsupported.
void Interpreter::state(WorkItem& item) {
  term::Store& terms = context_.terms;
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  const Site& site = launch_.code.siteOf(item.pc);
  if (instruction.opcode == Opcode::Unsupported) {
    launch_.workOn(item.pc);
    if (!context_.mayHold(item.guard, solver::Effort::Full)) return paths.drop(item);
    throw GaveUp(GaveUp::Reason::Unsupported, launch_.code.function.messages[instruction.immediate],
                 {}, site.location);
  }
  launch_.requireDefined(item, operand(item, 0), item.guard, [] { return "decides a condition"; });
  const Term fails =
      terms.both(item.guard, terms.negate(context_.term(operand(item, 0), term::kBool)));
  if (instruction.opcode == Opcode::Assume) {
    context_.assume(terms.negate(fails));
  } else if (instruction.opcode == Opcode::Ensure) {
    const Term condition =
        item.guard == kTrue ? context_.term(operand(item, 0), term::kBool) : terms.negate(fails);
    launch_.ensured->push_back({condition, site});
  } else if (instruction.opcode == Opcode::Require) {
    context_.fault(launch_.key(plan::Kind::UndefinedBehavior, item.pc), fails, [&] {
      const std::string& rule = launch_.code.function.messages[instruction.immediate];
      return launch_.faultAt(item.id, item.pc, "undefined behaviour: " + rule, "does it here");
    });
  } else {
    context_.fault(launch_.key(plan::Kind::Assertion, item.pc), fails, [&] {
      return launch_.faultAt(item.id, item.pc, "assertion failed", "finds it false");
    });
  }
  pass(item);
}

void Interpreter::checkSubscript(WorkItem& item) {
  term::Store& terms = context_.terms;
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  const term::Type type = launch_.code.typeOf(instruction.operands[0]);
  const Value index = operand(item, 0);
  launch_.requireDefined(item, index, item.guard, [] { return "is used as an index"; });
  const Term fits = terms.compare(Op::Ult, terms.resize(context_.term(index, type), kI64, true),
                                  terms.constant(kI64, instruction.immediate));
  const Term fails = terms.both(item.guard, terms.negate(fits));
  context_.fault(launch_.key(plan::Kind::OutOfBounds, item.pc), fails, [&] {
    const std::string value =
        index.isConcrete() ? " " + std::to_string(term::signExtend(index.bits, type.bits())) : "";
    return launch_.faultAt(item.id, item.pc,
                           "the index" + value + " is out of bounds for " +
                               std::to_string(instruction.immediate) + " elements",
                           "uses it here");
  });
  pass(item);
}

void Interpreter::reset(WorkItem& item) {
  Storage& storage = item.memory[launch_.bindings[launch_.code.at(item.pc).immediate].slot];
  // A waiting path may still have the object in scope.
  const auto stillRuns = [&](const PendingPath& pending) {
    return launch_.code.at(pending.pc).opcode != Opcode::Return;
  };
  if (std::any_of(item.waiting.begin(), item.waiting.end(), stillRuns)) {
    storage.resetWhere(item.guard, launch_.freshIndex(item));
  } else {
    storage.reset(launch_.freshIndex(item));
  }
  pass(item);
}

/// Now and then, watches a loop for a trip that changes nothing that could end it.
bool Interpreter::isStuck(const WorkItem& item) {
  if (--fuel_ > 0) return false;
  fuel_ = 1;
  const bool isNew = probe_.tripsLeft == 0;
  if (!isNew && (probe_.item != item.id || probe_.pc != item.pc)) {
    if (--probe_.tripsLeft == 0) fuel_ = kFuel;
    return false;
  }
  const auto& control = launch_.code.facts.loopTo(item.pc)->control;
  // Each of the others in the group may go round once before this work-item does again.
  const auto others = static_cast<unsigned>(
      launch_.code.facts.meets || !pauses_.empty() ? launch_.grid.groupSize() : 0);
  Probe now{item.id, item.pc, item.guard, control ? 0 : launch_.changes, {}, kProbeTrips + others};
  for (const ir::Reg reg : control ? *control : launch_.code.liveBefore(item.pc))
    now.live.push_back(item.registers[reg]);
  if (isNew) {
    probesAfterFault_ += context_.isDoomed() ? 1 : 0;
    // Trips under a guard make terms, and cost far more.
    if (item.guard != kTrue && context_.obligations.reviewForCandidate())
      probesAfterFault_ += kProbesAfterFault;
    probe_ = std::move(now);
    return false;
  }
  probe_.tripsLeft = 0;
  fuel_ = kFuel;
  return now.guard == probe_.guard && now.changes == probe_.changes && now.live == probe_.live;
}

void Interpreter::loop(WorkItem& item) {
  if (probesAfterFault_ > kProbesAfterFault) {
    Paths::commit(item);
    item.hangs = true;
    return paths.drop(item);
  }
  if (!isStuck(item)) return paths.repeat(item);
  const bool mayBeFreed =
      launch_.code.facts.hasAtomics && !launch_.code.facts.loopTo(item.pc)->control;
  if (mayBeFreed && !launch_.isStepped) launch_.restartSearching();
  context_.fault(launch_.key(plan::Kind::Deadlock, item.pc), item.guard, [&] {
    return launch_.faultAt(item.id, item.pc, "this loop never ends",
                           "goes round, and nothing changes that could end it");
  });
  item.hangs = item.guard == kTrue;
  paths.drop(item);
}

/// Ends the skipping, unless this instruction cannot come upon a skipped value.
void Interpreter::screen(const WorkItem& item) {
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  switch (instruction.opcode) {
    case Opcode::Compute:
    case Opcode::Undefine:
    case Opcode::Arbitrary:
    case Opcode::Hinting:
    case Opcode::Reset:
    case Opcode::Barrier:
    case Opcode::Jump:
    case Opcode::Return:
      if (std::none_of(instruction.operands.begin(), instruction.operands.end(), [&](ir::Reg reg) {
            return context_.relevance.isPlaceholder(item.registers[reg]);
          })) {
        return;
      }
      break;
    default: break;
  }
  context_.relevance.stopSkipping();
}

void Interpreter::execute(WorkItem& item) {
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  switch (instruction.opcode) {
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Copy:
    case Opcode::Fill:
      if (grain_ != Grain::Accesses || !touchesSharedMemory(item)) return access(item);
      item.stop = Stop::Access;
      return;
    case Opcode::Reset: return reset(item);
    case Opcode::Within: return checkSubscript(item);
    case Opcode::Atomic: item.stop = Stop::Atomic; return;
    case Opcode::Fence:
      if (grain_ == Grain::Intervals) return pass(item);
      item.stop = Stop::Fence;
      return;
    case Opcode::Barrier:
    case Opcode::Collective:
    case Opcode::AsyncCopy:
    case Opcode::Wait: item.stop = Stop::Convergent; return;
    case Opcode::Assume:
    case Opcode::Assert:
    case Opcode::Require:
    case Opcode::Ensure:
    case Opcode::Unsupported: return state(item);
    case Opcode::Jump:
      if (instruction.target <= item.pc) return loop(item);
      item.pc = instruction.target;
      return;
    case Opcode::Branch: return paths.branch(item, context_.term(operand(item, 0), term::kBool));
    case Opcode::Return:
      item.stop = Stop::Ended;
      if (context_.observer != nullptr && !item.hangs)
        context_.observer->finish(launch_.index, item.id);
      return;
    default: return pass(item, evaluate(item));
  }
}

}  // namespace clprove::explore
