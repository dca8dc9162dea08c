// The part of Tracer that runs one instruction, unless it touches memory.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "summary/trace/tracer.hpp"
#include "term/function.hpp"

namespace clprove::summary {

using ir::Opcode;

void Tracer::refuse(const std::string& what) const {
  throw GaveUp(GaveUp::Reason::Unsupported, "a summary cannot follow " + what, {},
               code_.siteOf(pc_).location);
}

Dependence Tracer::eachTime(std::uint8_t ids) const {
  return {ids, (2U << trace_.loops[loop_].depth) - 2, loop_};
}

Term Tracer::unknown(Type type, Origin origin, std::optional<term::Symbol::Range> range) {
  origin.own.loop = loop_;
  if (origin.name.empty())
    origin.name = fmt::format("value(line {})", code_.siteOf(pc_).location.line);
  return symbols_.add(type, std::move(origin), range);
}

void Tracer::require(const State& state, plan::Kind kind, Term holds) {
  constexpr std::size_t kLatestChecks = 8;
  if (holds == kTrue) return;
  const std::span latest =
      std::span(trace_.checks).last(std::min(trace_.checks.size(), kLatestChecks));
  if (std::ranges::none_of(latest, [&](const Check& one) {
        return one.holds == holds && one.path == state.path && one.kind == kind;
      }))
    trace_.checks.push_back({kind, pc_, state.path, holds});
}

Term Tracer::use(const State& state, ir::Reg reg) {
  const Value& value = state.registers[reg];
  if (value.undefined != kFalse)
    require(state, plan::Kind::UninitializedRead, terms_.negate(value.undefined));
  return value.term;
}

/// Whether some load from the region so far is out of bounds.
Term Tracer::readsOutside(std::uint32_t region) {
  Term any = kFalse;
  for (const Access& access : trace_.accesses) {
    const Memory& memory = setting_.memories[access.object];
    if (memory.region != region || !access.isReal()) continue;
    Term isOutside = terms_.compare(Op::Slt, access.offset, number(0));
    if (memory.bytes != kNone)
      isOutside = terms_.either(
          isOutside,
          terms_.compare(Op::Slt, terms_.binary(Op::Sub, memory.bytes, number(access.bytes)),
                         access.offset));
    any = terms_.either(any, terms_.both(conditionBetween(0, access.path), isOutside));
  }
  return any;
}

/// The premise serves the whole trace, so it says nothing of inputs on which working it out is a
/// fault. What is loaded from shared memory may rest on a race.
void Tracer::assume(const State& state, ir::Reg condition) {
  const Term holds =
      terms_.either(terms_.negate(conditionBetween(0, state.path)), use(state, condition));
  Term isVoid = state.registers[condition].undefined;
  bool isUsable = trace_.loops.size() == 1;
  std::set<std::uint32_t> regions;
  for (const Term part : term::reachable(terms_, {&holds, 1})) {
    const term::Node node = terms_.node(part);
    const Origin* origin = symbols_.originOf(part);
    if (explore::isDivision(node.op))
      isVoid = terms_.either(isVoid, terms_.eq(node.b, terms_.constant(node.type, 0)));
    if (origin != nullptr && origin->kind == Origin::Kind::Initial) regions.insert(origin->index);
    isUsable &= origin == nullptr || origin->kind != Origin::Kind::Loaded;
    for (const Memory& memory : setting_.memories) {
      if ((node.op == Op::Input || node.op == Op::InputAt) && memory.input != nullptr &&
          memory.input->contents == node.c)
        regions.insert(memory.region);
    }
  }
  trace_.ignoresAssumptions |= !isUsable;
  if (!isUsable) return;
  for (const std::uint32_t region : regions) isVoid = terms_.either(isVoid, readsOutside(region));
  trace_.assumed.push_back(terms_.either(isVoid, holds));
}

Tracer::Value Tracer::compute(State& state, const ir::Instruction& instruction) {
  std::array<Value, 3> x;
  for (std::size_t at = 0; at < instruction.operands.size(); ++at)
    x[at] = state.registers[instruction.operands[at]];
  const auto [a, b, c] = std::array{x[0].term, x[1].term, x[2].term};
  const Op op = instruction.op;
  const Type type = instruction.type;
  Value result{terms_.make(op, type, a, b, c, instruction.aux)};
  result.undefined =
      terms_.either(x[0].undefined, op == Op::Ite ? terms_.ite(a, x[1].undefined, x[2].undefined)
                                                  : terms_.either(x[1].undefined, x[2].undefined));

  const bool isUnsigned = op == Op::Ult || op == Op::Ule || op == Op::ZExt || op == Op::UDiv ||
                          op == Op::URem || op == Op::LShr || op == Op::UMin || op == Op::UMax;
  for (const Term operand : {a, b}) {
    const Term variable = terms_.node(operand).op == Op::Add ? terms_.node(operand).a : operand;
    const Origin* origin = isUnsigned ? symbols_.originOf(variable) : nullptr;
    if (origin != nullptr && origin->kind == Origin::Kind::Carried)
      symbols_.edit(variable).isSigned = false;
  }
  if ((op == Op::Shl || op == Op::LShr || op == Op::AShr) && !terms_.isConstant(b))
    indices_.push_back(b);
  if (op >= Op::FToS && op <= Op::FToUSat) {
    trace_.converted.push_back(a);
    if (code_.facts.overflowMatters[pc_]) result.term = narrowed(state.path, result.term);
  }
  if (explore::isDivision(op))
    require(state, plan::Kind::DivisionByZero,
            terms_.compare(Op::Ne, use(state, instruction.operands[1]), terms_.constant(type, 0)));
  if (op == Op::SDiv || op == Op::SRem) {
    const Term overflows = terms_.both(terms_.eq(b, terms_.constant(type, type.mask())),
                                       terms_.eq(a, terms_.constant(type, (type.mask() >> 1) + 1)));
    if (setting_.session.intervals.truth(overflows) != false)
      result.term = terms_.ite(overflows,
                               terms_.make(Op::Call, type, result.term, b, kNone,
                                           static_cast<std::uint8_t>(term::Function::Unspecified)),
                               result.term);
  }
  if (instruction.noSignedWrap && code_.facts.overflowMatters[pc_])
    require(state, plan::Kind::SignedOverflow,
            terms_.negate(terms_.compare(op == Op::Add   ? Op::SAddOverflows
                                         : op == Op::Sub ? Op::SSubOverflows
                                                         : Op::SMulOverflows,
                                         a, b)));
  return result;
}

/// AddressOf, SameObject and SpaceOf.
Tracer::Value Tracer::ofPointers(State& state, const ir::Instruction& instruction) {
  const auto select = [&](unsigned operand, const auto& each) {
    Term result = kNone;
    Term isAny = kFalse;
    for (const auto& [object, condition] : objectsOf(use(state, instruction.operands[operand]))) {
      const Term value = each(setting_.memories[object]);
      result = result == kNone ? value : terms_.ite(condition, value, result);
      isAny = terms_.either(isAny, condition);
    }
    require(state, plan::Kind::Unsupported, isAny);
    return result;
  };
  if (instruction.opcode == Opcode::SpaceOf)
    return {select(0, [&](const Memory& memory) {
      const bool isConstant = memory.object->space == ir::Space::Constant;
      return terms_.constant(
          term::kI32, static_cast<std::uint64_t>(isConstant ? ir::Space::Constant : memory.space));
    })};
  if (instruction.opcode == Opcode::SameObject) {
    const auto name = [&](const Memory& memory) {
      if (memory.start != setting_.memories[memory.region].start ||
          memory.bytes != setting_.memories[memory.region].bytes)
        refuse("a comparison of parts of one buffer");
      return terms_.constant(term::kI32, memory.isNull ? 0 : memory.region);
    };
    return {terms_.eq(select(0, name), select(1, name))};
  }
  const Term base = select(0, [&](const Memory& memory) {
    if (memory.isNull) return number(0);
    Term& steps = addresses_[memory.region];
    const std::uint8_t ids = !memory.isShared()                 ? eachTime().ids
                             : memory.space == ir::Space::Local ? Dependence::kGroupIds
                                                                : 0;
    if (steps == kNone)
      steps = symbols_.add(term::kI64,
                           {.name = "the address of " + memory.object->variable.name, .own = {ids}},
                           {{1, (std::uint64_t{1} << 62) / memory.alignment}});
    return terms_.binary(Op::Add, terms_.binary(Op::Mul, steps, number(memory.alignment)),
                         number(memory.start));
  });
  return {terms_.binary(Op::Add, base, use(state, instruction.operands[1]))};
}

/// The number of the run of lanes that a masked instruction concerns.
Term Tracer::partyOf(State& state, const ir::Instruction& instruction) {
  const Term mask = use(state, instruction.operands.back());
  if (instruction.immediate == 0 && mask != terms_.constant(term::kI32, term::kI32.mask()))
    refuse("a mask that is not the whole warp");
  const auto ask = [&](ir::Query query) { return setting_.space.answer(query, 0); };
  const Term warp = ask(ir::Query::SubGroupId);
  if (instruction.immediate % ir::kMaskLanes == 0) return warp;
  return terms_.binary(
      Op::Add, terms_.binary(Op::Mul, warp, number(ir::kMaskLanes)),
      terms_.binary(Op::UDiv, ask(ir::Query::SubGroupLocalId), number(instruction.immediate)));
}

/// A Barrier or a Collective. One of a sub-group that is not masked must be reached by the whole
/// group, and orders nothing.
Tracer::Value Tracer::meet(State& state, const ir::Instruction& instruction) {
  Meeting meeting{pc_, state.path};
  // Safety does not rest on what a non-uniform one gives, so it need not be reached by all.
  // In CUDA even those who come together may part.
  if (instruction.isNonUniform && instruction.collective != ir::Collective::Agree &&
      (!setting_.comparesResults || code_.function.isCuda)) {
    for (const ir::Reg reg : instruction.operands) use(state, reg);
    return {unknown(instruction.type, {.own = eachTime()})};
  }
  if (instruction.isMasked) meeting.party = partyOf(state, instruction);
  meeting.isBarrier = instruction.opcode == Opcode::Barrier;
  meeting.accessesBefore = trace_.accesses.size();
  if (meeting.ordersParty()) fixedAccesses_ = meeting.accessesBefore;
  if (instruction.collective == ir::Collective::Agree)
    meeting.uniform.push_back(use(state, instruction.operands[0]));
  for (const std::uint32_t loop : instruction.iterations)
    meeting.uniform.push_back(use(state, code_.function.loops[loop].counter));
  const bool isBarrier = meeting.isBarrier;
  if (isBarrier || instruction.collective == ir::Collective::Broadcast)
    meeting.uniform.push_back(use(state, instruction.operands[isBarrier ? 0 : 1]));
  trace_.meetings.push_back(std::move(meeting));
  const bool isOfGroup = instruction.scope != ir::Scope::SubGroup;
  if (!isBarrier) {
    for (const ir::Reg reg : instruction.operands)
      trace_.meetings.back().offered.push_back(use(state, reg));
    const bool isUniform =
        isOfGroup &&
        (instruction.collective == ir::Collective::Reduce ||
         instruction.collective == ir::Collective::Broadcast) &&
        (!instruction.type.isFloat() || instruction.collective == ir::Collective::Broadcast);
    return {unknown(instruction.type,
                    {.kind = Origin::Kind::Gathered,
                     .index = static_cast<std::uint32_t>(trace_.meetings.size() - 1),
                     .own = isUniform ? eachTime(Dependence::kGroupIds) : eachTime()})};
  }
  std::erase_if(state.cells, [&](const auto& entry) {
    return setting_.memories[entry.first.region].isShared();
  });
  const Term spaces = state.registers[instruction.operands[0]].term;
  LastBarrier last{static_cast<std::uint32_t>(trace_.meetings.size())};
  for (const LoopId loop : trace_.nestOf(loop_))
    last.iterations.push_back(trace_.loops[loop].iteration);
  for (const auto& [memory, flag] :
       {std::pair(kLocal, ir::kLocalMemory), std::pair(kGlobal, ir::kGlobalMemory)}) {
    if (isOfGroup && terms_.isConstant(spaces) && (terms_.immediate(spaces) & flag) != 0)
      state.intervals[memory].assign(1, last);
  }
  return {};
}

void Tracer::execute(State& state, const ir::Instruction& instruction) {
  const auto operand = [&](unsigned at) { return state.registers[instruction.operands[at]]; };
  const auto used = [&](unsigned at) { return use(state, instruction.operands[at]); };
  Value result;
  switch (instruction.opcode) {
    case Opcode::Move:
    case Opcode::Subscripted: result = operand(0); break;
    case Opcode::Compute: result = compute(state, instruction); break;
    case Opcode::Index:
      result = {
          terms_.binary(Op::Add,
                        terms_.binary(Op::Mul, terms_.resize(operand(1).term, term::kI64, true),
                                      number(instruction.immediate)),
                        operand(0).term),
          terms_.either(operand(0).undefined, operand(1).undefined)};
      break;
    case Opcode::Undefine: result = {unknown(instruction.type, {.own = eachTime()}), kTrue}; break;
    case Opcode::Arbitrary: result = {unknown(instruction.type, {.own = eachTime()})}; break;
    case Opcode::DeviceConstant: {
      Term& constant = deviceConstants_[instruction.immediate];
      if (constant == kNone)
        constant = symbols_.add(instruction.type,
                                {.name = code_.function.messages[instruction.immediate]});
      result = {constant};
      break;
    }
    case Opcode::Id:
      result = {setting_.space.answer(instruction.query, 3), operand(0).undefined};
      for (unsigned d = 0; d < 3; ++d) {
        const Term isAsked = terms_.eq(operand(0).term, terms_.constant(term::kI32, d));
        if (isAsked != kFalse)
          result.term =
              terms_.ite(isAsked, setting_.space.answer(instruction.query, d), result.term);
      }
      if (!terms_.isConstant(operand(0).term)) indices_.push_back(operand(0).term);
      break;
    case Opcode::Load: result = load(state, instruction); break;
    case Opcode::Store:
      write(state, locate(state, instruction, 0, instruction.alignment), {used(2)},
            instruction.type.bytes());
      break;
    case Opcode::Copy:
    case Opcode::Fill: transfer(state, instruction); break;
    case Opcode::Reset: reset(state, instruction.immediate); break;
    case Opcode::Atomic: result = atomic(state, instruction); break;
    case Opcode::Within:
      require(state, plan::Kind::OutOfBounds,
              terms_.compare(Op::Ult, terms_.resize(used(0), term::kI64, true),
                             number(instruction.immediate)));
      break;
    case Opcode::AddressOf:
    case Opcode::SameObject:
    case Opcode::SpaceOf: result = ofPointers(state, instruction); break;
    case Opcode::Barrier:
    case Opcode::Collective: result = meet(state, instruction); break;
    case Opcode::Assume: assume(state, instruction.operands[0]); break;
    case Opcode::Assert: require(state, plan::Kind::Assertion, used(0)); break;
    case Opcode::Require: require(state, plan::Kind::UndefinedBehavior, used(0)); break;
    case Opcode::Ensure: require(state, plan::Kind::WrongResult, used(0)); break;
    case Opcode::Hinting: result = {hinting_}; break;
    case Opcode::Hint: hint_ = operand(0).term; break;
    case Opcode::Unsupported: require(state, plan::Kind::Unsupported, kFalse); break;
    case Opcode::Fence: break;
    case Opcode::ObjectOf:
    case Opcode::OffsetOf: refuse("a pointer that memory holds");
    default: refuse("an asynchronous copy");
  }
  if (instruction.result == ir::kNoReg) return;
  state.registers[instruction.result] =
      result.term != kNone ? result
                           : Value{unknown(code_.typeOf(instruction.result), {.own = eachTime()})};
}

}  // namespace clprove::summary
