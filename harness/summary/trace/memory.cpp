// The part of Tracer that records accesses, and knows what some loads give.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "plan/field_bounds.hpp"
#include "summary/trace/tracer.hpp"

namespace clprove::summary {

namespace {

/// A larger copy has no values, and a larger private array no choice among its cells.
constexpr std::uint64_t kMostCopiedCells = 256;
constexpr std::size_t kMostChosenCells = 16;
constexpr std::size_t kLatestAccesses = 16;

/// The least and the greatest of a table's values of this type.
term::Symbol::Range rangeOfTable(std::span<const std::uint8_t> bytes, Type type, bool isSigned) {
  const std::uint64_t flip = isSigned ? (type.mask() >> 1) + 1 : 0;
  term::Symbol::Range range{type.mask(), 0};
  for (std::size_t at = 0; at + type.bytes() <= bytes.size(); at += type.bytes()) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], type.bytes());
    range = {std::min(range.low, bits ^ flip), std::max(range.high, bits ^ flip)};
  }
  return {range.low ^ flip, range.high ^ flip};
}

/// Halves travel in words, but are computed with one by one, so the trace keeps them apart.
bool packsHalves(const Memory& memory, Type type) {
  const Type cell =
      (memory.input != nullptr ? memory.input->element : memory.object->element).cell().type;
  return cell.isFloat() && cell.bits() == 16 && type.bits() > 16;
}

}  // namespace

/// Each with the condition that it is the one. Those of a carried pointer are guessed, so the
/// caller must require that it is one of them.
std::vector<std::pair<std::uint32_t, Term>> Tracer::objectsOf(Term object) {
  std::set<std::uint64_t> named;
  std::set<Term> seen;
  for (std::vector<Term> open{object}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    const term::Node& node = terms_.node(term);
    const Origin* origin = symbols_.originOf(term);
    if (!seen.insert(term).second) continue;
    if (node.op == Op::Ite) {
      open.insert(open.end(), {node.b, node.c});
    } else if (origin != nullptr && origin->kind == Origin::Kind::Exit) {
      open.push_back(origin->sources[0]);
    } else if (origin != nullptr && origin->kind == Origin::Kind::Carried) {
      const Loop& loop = trace_.loops[origin->loop];
      for (const Carried& one : loop.carried) {
        const bool mayBeObject = terms_.type(one.entry) == term::kI32 &&
                                 terms_.isConstant(one.entry) &&
                                 terms_.immediate(one.entry) < setting_.memories.size();
        if (one.head == term || (mayBeObject && terms_.immediate(one.entry) != 0))
          open.push_back(one.entry);
      }
    } else if (const term::Interval range = setting_.session.intervals.of(term);
               range.unsignedHigh < setting_.memories.size()) {
      for (auto id = range.unsignedLow; id <= range.unsignedHigh; ++id) named.insert(id);
    }
  }
  if (named.empty()) refuse("a pointer whose object is not known");
  std::vector<std::pair<std::uint32_t, Term>> objects;
  objects.reserve(named.size());
  for (const std::uint64_t id : named)
    objects.emplace_back(id, terms_.eq(object, terms_.constant(term::kI32, id)));
  return objects;
}

std::vector<Tracer::Target> Tracer::locate(State& state, const ir::Instruction& instruction,
                                           unsigned operand, unsigned alignment) {
  const Term pointer = use(state, instruction.operands[operand]);
  const Term given = use(state, instruction.operands[operand + 1]);
  std::vector<Target> targets;
  Term isAny = kFalse;
  for (const auto& [object, condition] : objectsOf(pointer)) {
    const Memory& memory = setting_.memories[object];
    if (memory.isNull || condition == kFalse) continue;
    isAny = terms_.either(isAny, condition);
    Term offset = given;
    // A position outside an image has been turned into an address past its end.
    Term choice = offset;
    while (memory.isImage &&
           (terms_.node(choice).op == Op::Add || terms_.node(choice).op == Op::Mul))
      choice = terms_.node(choice).a;
    if (const term::Node node = terms_.node(choice);
        memory.isImage && node.op == Op::Ite && condition == kTrue) {
      require(state, plan::Kind::OutOfBounds, node.a);
      offset = term::rebuild(terms_, offset, [&](Term part) {
        return part == choice ? node.b : part < choice ? part : kNone;
      });
    }
    const Term address = terms_.binary(Op::Add, offset, number(memory.start));
    if (setting_.session.intervals.of(address).trailingZeros < std::countr_zero(alignment))
      require(state, plan::Kind::Misaligned,
              terms_.either(
                  terms_.negate(condition),
                  terms_.eq(terms_.binary(Op::And, address, number(alignment - 1)), number(0))));
    if (alignment > memory.alignment)
      trace_.notes.push_back(
          fmt::format("{} starts at a multiple of {} bytes, which its type does not promise",
                      memory.object->variable.name, alignment));
    if (!memory.isShared() && !terms_.isConstant(offset)) indices_.push_back(offset);
    targets.push_back({object, extend(state.path, condition), condition, offset});
  }
  require(state, plan::Kind::OutOfBounds, isAny);
  return targets;
}

Tracer::Place Tracer::placeOf(const Target& target, std::uint64_t skip) {
  const Memory& memory = setting_.memories[target.object];
  const term::Node& node = terms_.node(target.offset);
  const auto at = [&](Term base, std::uint64_t position) {
    return Place{memory.region, base, static_cast<std::int64_t>(position + memory.start + skip)};
  };
  if (node.op == Op::Const) return at(number(0), terms_.immediate(target.offset));
  return node.op == Op::Add && terms_.isConstant(node.b) ? at(node.a, terms_.immediate(node.b))
                                                         : at(target.offset, 0);
}

/// An access that goes on where the last one to its region ended, as a vector's next lane does,
/// becomes part of it.
std::size_t Tracer::record(const State& state, const Target& target, Access access) {
  const Memory& memory = setting_.memories[target.object];
  access.pc = pc_;
  access.object = target.object;
  access.path = target.path;
  access.offset = target.offset;
  if (memory.isShared())
    access.interval = memory.isImage
                          ? std::vector<LastBarrier>(1)
                          : state.intervals[memory.space == ir::Space::Local ? kLocal : kGlobal];
  const auto partOf = [&](const Access& one) {
    return one.values.empty() ? 0 : one.bytes / one.values.size();
  };
  const std::size_t count = trace_.accesses.size();
  for (std::size_t at = count; at-- > count - std::min(count, kLatestAccesses);) {
    Access& last = trace_.accesses[at];
    if (setting_.memories[last.object].region != memory.region) continue;
    const ir::Instruction& first = code_.at(last.pc);
    const ir::Instruction& own = code_.at(pc_);
    const bool hasSameUnits = first.opcode == own.opcode && first.type == own.type &&
                              (first.alignment == own.alignment ||
                               std::min(first.alignment, own.alignment) >= access.bytes);
    const bool isAlike = hasSameUnits && last.kind == access.kind && !access.isAtomic() &&
                         last.object == access.object && last.path == access.path &&
                         last.interval == access.interval &&
                         code_.siteOf(last.pc).location == code_.siteOf(pc_).location &&
                         partOf(last) == partOf(access) && at >= fixedAccesses_;
    if (!isAlike || placeOf({last.object, 0, kTrue, last.offset}, last.bytes) != placeOf(target))
      break;
    last.bytes += access.bytes;
    last.values.insert(last.values.end(), access.values.begin(), access.values.end());
    return at;
  }
  trace_.accesses.push_back(std::move(access));
  return count;
}

Term Tracer::unwrittenBy(std::size_t index) {
  Access& access = trace_.accesses[index];
  if (!setting_.memories[access.object].startsUnwritten) return kFalse;
  if (access.unwritten == kNone)
    access.unwritten = unknown(term::kBool, {.kind = Origin::Kind::Unwritten,
                                             .index = static_cast<std::uint32_t>(index),
                                             .own = eachTime()});
  return access.unwritten;
}

/// Of memory that the launch does not write. It is a function of the offset.
Term Tracer::initialValue(const Memory& memory, Term offset, Type type) {
  const Term address = terms_.binary(Op::Add, offset, number(memory.start));
  const term::Scalar cell =
      (memory.input != nullptr ? memory.input->element : memory.object->element).cell();
  if (memory.input != nullptr && cell.type.bytes() == type.bytes() &&
      code_.at(pc_).alignment >= type.bytes())
    return terms_.bitcast(
        setting_.cellOf(*memory.input,
                        terms_.binary(Op::AShr, address, number(std::countr_zero(type.bytes())))),
        type);
  if (terms_.isConstant(address) && terms_.immediate(address) < memory.fixed.size() &&
      terms_.immediate(address) + type.bytes() <= memory.fixed.size()) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &memory.fixed[terms_.immediate(address)], type.bytes());
    return terms_.constant(type, bits);
  }
  Term& value = initialValues_[{memory.region, address, type.code(), loop_}];
  if (value != kNone) return value;
  std::optional<term::Symbol::Range> range;
  if (memory.fixed.size() >= type.bytes() && !type.isFloat() &&
      code_.at(pc_).alignment >= type.bytes()) {
    range = rangeOfTable(memory.fixed, type, cell.isSigned);
    setting_.session.budget.burn(memory.fixed.size() / 64);
    indices_.push_back(offset);
  }
  return value = unknown(type,
                         {.kind = Origin::Kind::Initial,
                          .index = memory.region,
                          .isSigned = cell.isSigned,
                          .name = memory.object->variable.name + "[…]",
                          .sources = {address}},
                         range);
}

Term Tracer::withFieldBounds(const Memory& memory, Term offset, Term value) {
  if (memory.input == nullptr || memory.input->fieldBounds.empty()) return value;
  return plan::BoundedFields(terms_, setting_.session.intervals, *memory.input,
                             [&](Term end) { return setting_.pinned(end); })
      .field(terms_.binary(Op::Add, offset, number(memory.start)), value);
}

Tracer::Value Tracer::read(State& state, const Target& target, std::uint64_t skip, Type type,
                           std::size_t access) {
  const Memory& memory = setting_.memories[target.object];
  if (packsHalves(memory, type)) {
    const Type part = Type::integer(type.bits() / 2);
    const Value low = read(state, target, skip, part, access);
    const Value high = read(state, target, skip + part.bytes(), part, access);
    return {terms_.bitcast(terms_.make(Op::Concat, Type::integer(type.bits()), high.term, low.term),
                           type),
            terms_.either(low.undefined, high.undefined)};
  }
  const Term offset = terms_.binary(Op::Add, target.offset, number(skip));
  if (memory.isShared() && !memory.isWritten && !memory.startsUnwritten)
    return {withFieldBounds(memory, offset, initialValue(memory, offset, type))};
  const Place place = placeOf(target, skip);
  const auto fits = [&](const Cell& cell) {
    return terms_.type(cell.value.term).bits() == type.bits();
  };
  if (const auto known = state.cells.find(place); known != state.cells.end() && fits(known->second))
    return {terms_.bitcast(known->second.value.term, type), known->second.value.undefined};
  // A part of a word that is known, as where a union unpacks one.
  if (const auto next = state.cells.upper_bound(place);
      !memory.isShared() && next != state.cells.begin()) {
    const auto& [start, cell] = *std::prev(next);
    const Type whole = terms_.type(cell.value.term);
    const std::uint64_t within = static_cast<std::uint64_t>(place.position) - start.position;
    if (start.region == place.region && start.base == place.base && within < whole.bytes() &&
        8 * within + type.bits() <= whole.bits()) {
      const Term part = terms_.make(Op::Extract, Type::integer(type.bits()),
                                    terms_.bitcast(cell.value.term, Type::integer(whole.bits())),
                                    kNone, kNone, 8 * within);
      return {terms_.bitcast(part, type), cell.value.undefined};
    }
  }
  // All that read one address between two barriers read one value, or else there is a race.
  Value value{
      unknown(type, {.kind = Origin::Kind::Loaded,
                     .index = memory.region,
                     .isSigned = memory.object->element.cell().isSigned,
                     .name = memory.object->variable.name + "[…]",
                     .own = memory.isShared() ? eachTime(Dependence::kGroupIds) : eachTime(),
                     .sources = {offset},
                     .access = static_cast<std::uint32_t>(access)}),
      unwrittenBy(access)};
  const auto first = state.cells.lower_bound({place.region, number(0), 0});
  const auto end = state.cells.lower_bound({place.region, number(0) + 1, INT64_MIN});
  if (!memory.isShared() && place.base != number(0) &&
      static_cast<std::size_t>(std::distance(first, end)) <= kMostChosenCells) {
    for (auto cell = first; cell != end; ++cell) {
      if (!fits(cell->second)) continue;
      const Term isThis = terms_.eq(offset, number(cell->first.position));
      value = {terms_.ite(isThis, terms_.bitcast(cell->second.value.term, type), value.term),
               terms_.ite(isThis, cell->second.value.undefined, value.undefined)};
    }
  }
  if (target.condition == kTrue) state.cells.try_emplace(place, Cell{value});
  return value;
}

Tracer::Value Tracer::load(State& state, const ir::Instruction& instruction) {
  Value result;
  for (const Target& target : locate(state, instruction, 0, instruction.alignment)) {
    const Value value = read(state, target, 0, instruction.type,
                             record(state, target, {.bytes = instruction.type.bytes()}));
    result = result.term == kNone
                 ? value
                 : Value{terms_.ite(target.condition, value.term, result.term),
                         terms_.ite(target.condition, value.undefined, result.undefined)};
  }
  return result;
}

void Tracer::forget(State& state, const Place& place, std::uint64_t bytes) {
  for (auto cell = state.cells.lower_bound({place.region, 0, INT64_MIN});
       cell != state.cells.end() && cell->first.region == place.region;) {
    const std::uint64_t gap = static_cast<std::uint64_t>(cell->first.position) - place.position;
    const bool isApart = cell->first.base == place.base && gap >= bytes &&
                         -gap >= terms_.type(cell->second.value.term).bytes();
    cell = isApart ? std::next(cell) : state.cells.erase(cell);
  }
}

void Tracer::write(State& state, const std::vector<Target>& targets, std::vector<Term> values,
                   std::uint64_t bytes) {
  if (targets.size() == 1 && values.size() == 1 &&
      packsHalves(setting_.memories[targets[0].object], terms_.type(values[0]))) {
    const Term word = terms_.bitcast(values[0], Type::integer(8 * bytes));
    values.clear();
    for (unsigned bit = 0; bit < 8 * bytes; bit += 16)
      values.push_back(terms_.make(Op::Extract, Type::integer(16), word, kNone, kNone, bit));
  }
  for (const Target& target : targets) {
    const std::size_t access =
        record(state, target, {.kind = Access::Kind::Write, .bytes = bytes, .values = values});
    forget(state, placeOf(target), bytes);
    for (std::size_t at = 0; target.condition == kTrue && at < values.size(); ++at)
      state.cells[placeOf(target, at * (bytes / values.size()))] = {{values[at]}, access + 1};
  }
}

/// A Copy or a Fill.
void Tracer::transfer(State& state, const ir::Instruction& instruction) {
  const std::uint64_t bytes = instruction.immediate;
  if (bytes == 0) return;
  const std::vector<Target> targets = locate(state, instruction, 0, instruction.alignment);
  const bool isFill = instruction.opcode == ir::Opcode::Fill;
  const std::vector<Target> sources =
      isFill ? std::vector<Target>() : locate(state, instruction, 2, instruction.alignment);
  const auto cellBytes = [&](const Target& one) {
    return setting_.memories[one.object].object->element.cell().type.bytes();
  };
  std::uint64_t unit = std::min<std::uint64_t>(bytes & -bytes, 8);
  for (const Target& target : targets) {
    // Local memory that is declared as bytes is a pool for values of other types.
    const bool isPool = setting_.memories[target.object].space == ir::Space::Local &&
                        cellBytes(target) == 1 && !sources.empty();
    unit = std::min<std::uint64_t>(unit, cellBytes(isPool ? sources[0] : target));
  }
  const Type type = Type::integer(8 * unit);
  std::vector<Term> values(bytes / unit <= kMostCopiedCells ? bytes / unit : 0, kNone);
  if (isFill) {
    const Term byte = terms_.resize(use(state, instruction.operands[2]), type, false);
    std::ranges::fill(
        values,
        terms_.binary(Op::Mul, byte, terms_.constant(type, 0x0101010101010101 & type.mask())));
    return write(state, targets, std::move(values), bytes);
  }
  // Padding may be copied to global memory uninitialised, so only whole elements are told apart.
  const Memory* home = targets.size() == 1 ? &setting_.memories[targets[0].object] : nullptr;
  const auto isPadding = [&](std::uint64_t skip) {
    if (home == nullptr || home->space != ir::Space::Global) return false;
    const term::Layout& layout = home->object->element;
    for (std::uint64_t byte = skip; byte < skip + unit; ++byte) {
      if (!layout.isPadding(byte % layout.size)) return false;
    }
    require(state, plan::Kind::UninitializedRead,
            terms_.eq(terms_.binary(Op::URem, targets[0].offset, number(layout.size)), number(0)));
    return true;
  };
  for (const Target& source : sources) {
    const std::size_t access = record(state, source, {.bytes = bytes});
    const auto requireWritten = [&](Term undefined) {
      require(state, plan::Kind::UninitializedRead,
              terms_.negate(terms_.both(source.condition, undefined)));
    };
    if (values.empty()) requireWritten(unwrittenBy(access));
    for (std::size_t at = 0; at < values.size(); ++at) {
      const Value value = read(state, source, at * unit, type, access);
      if (value.undefined != kFalse && !isPadding(at * unit)) requireWritten(value.undefined);
      values[at] =
          values[at] == kNone ? value.term : terms_.ite(source.condition, value.term, values[at]);
    }
  }
  if (std::ranges::count(values, kNone) != 0) values.clear();
  write(state, targets, std::move(values), bytes);
}

/// It returns any value that its memory may hold.
Tracer::Value Tracer::atomic(State& state, const ir::Instruction& instruction) {
  using ir::AtomicOp;
  const Type type = instruction.type;
  const Term operand =
      instruction.operands.size() > 2 ? use(state, instruction.operands[2]) : kNone;
  const Term expected =
      instruction.operands.size() > 3 ? use(state, instruction.operands[3]) : kNone;
  Term result = kNone;
  for (const Target& target : locate(state, instruction, 0, type.bytes())) {
    const Memory& memory = setting_.memories[target.object];
    const Term old = unknown(type, {.kind = Origin::Kind::Loaded,
                                    .index = memory.region,
                                    .isSigned = memory.object->element.cell().isSigned,
                                    .own = eachTime()});
    constexpr std::array kUpdates{Op::Add,  Op::Sub,  Op::And,  Op::Or,  Op::Xor,
                                  Op::SMin, Op::SMax, Op::UMin, Op::UMax};
    const Term stored =
        instruction.atomic < AtomicOp::Add ? operand
        : instruction.atomic >= AtomicOp::FloatUpdate
            ? unknown(type, {.own = eachTime()})
            : terms_.binary(
                  kUpdates[static_cast<int>(instruction.atomic) - static_cast<int>(AtomicOp::Add)],
                  old, operand);
    const bool isLoad = instruction.atomic == AtomicOp::Load;
    const std::size_t access =
        record(state, target,
               {.kind = isLoad ? Access::Kind::AtomicRead : Access::Kind::AtomicWrite,
                .bytes = type.bytes(),
                .values = std::vector<Term>(isLoad ? 0 : 1, stored),
                .result = old,
                .expected = expected,
                .fails = instruction.operands.size() > 4 ? use(state, instruction.operands[4])
                                                         : term::kFalse,
                .operand = operand});
    if (instruction.atomic == AtomicOp::Add && instruction.result != ir::kNoReg &&
        memory.space == ir::Space::Global && !memory.startsUnwritten)
      trace_.accesses[access].initial = initialValue(memory, target.offset, type);
    if (instruction.atomic != AtomicOp::Store)
      require(state, plan::Kind::UninitializedRead,
              terms_.negate(terms_.both(target.condition, unwrittenBy(access))));
    forget(state, placeOf(target), type.bytes());
    result = result == kNone ? old : terms_.ite(target.condition, old, result);
  }
  return {result};
}

void Tracer::reset(State& state, std::uint32_t object) {
  forget(state, {object}, 0);
  trace_.accesses.push_back({Access::Kind::Reset, pc_, object, state.path});
}

}  // namespace clprove::summary
