#include "prove/ledger/goals.hpp"

#include <algorithm>
#include <set>

#include "plan/unrolling.hpp"
#include "support/error.hpp"

namespace clprove::prove {

using explore::Value;
using Role = plan::Launch::Role;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// The one place at which the kernels store to a buffer, if there is just one.
const Site* soleStoreTo(const Task& task, std::uint32_t buffer) {
  const Site* found = nullptr;
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    if (task.plan.launches[launch].role != Role::Kernel) continue;
    const ir::Function& function = *task.code[launch];
    for (const ir::Instruction& instruction : function.code) {
      if (instruction.opcode != ir::Opcode::Store && instruction.opcode != ir::Opcode::Atomic &&
          instruction.opcode != ir::Opcode::Copy) {
        continue;
      }
      const auto object = function.registers[instruction.operands[0]].constant;
      if (!object) return nullptr;
      const auto parameter = function.objects[*object].parameter;
      const auto* argument =
          parameter
              ? std::get_if<plan::BufferArgument>(&task.plan.launches[launch].arguments[*parameter])
              : nullptr;
      if (argument == nullptr || argument->buffer != buffer) continue;
      const Site& site = function.sites[instruction.site];
      if (found != nullptr && found->location.line != site.location.line) return nullptr;
      found = &site;
    }
  }
  return found;
}

bool ensures(const ir::Function* function) {
  return std::ranges::count(function->code, ir::Opcode::Ensure, &ir::Instruction::opcode) != 0;
}

bool hasFloatCode(const Task& task) {
  return std::ranges::any_of(task.code, [](const ir::Function* function) {
    return std::ranges::any_of(function->code, [](const ir::Instruction& instruction) {
      return instruction.opcode != ir::Opcode::Load && instruction.op >= Op::FAdd;
    });
  });
}

/// The padding of an element, in the widest pieces that hold no field.
std::vector<term::Field> paddingOf(const term::Layout& element) {
  const term::Scalar cell = element.cell();
  std::vector<term::Field> pieces;
  for (std::uint32_t start = 0; start < element.size; start += cell.type.bytes()) {
    std::vector<term::Field> bytes;
    for (std::uint32_t at = start; at < start + cell.type.bytes(); ++at) {
      if (element.isPadding(at)) bytes.push_back({"", at, {term::kI8}});
    }
    if (bytes.size() == cell.type.bytes()) bytes = {{"", start, cell}};
    pieces.insert(pieces.end(), bytes.begin(), bytes.end());
  }
  return pieces;
}

}  // namespace

std::vector<bool> comparedBuffers(const Task& task) {
  std::vector<bool> compared(task.plan.buffers.size());
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    const plan::Launch& planned = task.plan.launches[launch];
    for (std::size_t at = 0; planned.role == Role::Reference && at < planned.arguments.size();
         ++at) {
      const auto* argument = std::get_if<plan::BufferArgument>(&planned.arguments[at]);
      const ir::Parameter& parameter = task.code[launch]->parameters[at];
      if (argument != nullptr && !parameter.isConst && parameter.space != ir::Space::Constant) {
        compared[argument->buffer] = true;
      }
    }
  }
  return compared;
}

std::vector<term::SymbolId> inputsOfReference(const Task& task) {
  const term::Store& terms = *task.plan.terms;
  std::set<term::SymbolId> symbols;
  std::vector<Term> roots;
  for (const plan::Claim& claim : task.plan.claims) {
    // That an input is left as it is says nothing about its values.
    if (terms.has(claim.expected, term::kHasFloat) && terms.node(claim.expected).op > Op::InputAt)
      roots.push_back(claim.expected);
  }
  for (const plan::Loop& loop : task.plan.loops) {
    if (loop.fold && terms.has(loop.fold->next, term::kHasFloat)) roots.push_back(loop.fold->next);
  }
  for (const plan::Launch& launch : task.plan.launches) {
    for (const plan::Argument& argument : launch.arguments) {
      if (launch.role != Role::Reference) break;
      if (const auto* part = std::get_if<plan::BufferArgument>(&argument))
        symbols.insert(task.plan.buffers[part->buffer].contents);
      if (const auto* value = std::get_if<plan::ValueArgument>(&argument))
        roots.insert(roots.end(), value->fields.begin(), value->fields.end());
    }
  }
  for (const Term term : term::reachable(terms, roots)) {
    if (terms.node(term).op == Op::Input || terms.node(term).op == Op::InputAt)
      symbols.insert(terms.node(term).c);
  }
  std::erase_if(symbols, [&](term::SymbolId id) {
    return terms.symbol(id).role != term::Symbol::Role::Input;
  });
  return {symbols.begin(), symbols.end()};
}

FloatInputs floatInputsOf(const Task& task) {
  const term::Store& terms = *task.plan.terms;
  FloatInputs inputs;
  for (term::SymbolId id = 0; id < terms.symbolCount(); ++id) {
    const term::Symbol& symbol = terms.symbol(id);
    if (symbol.role == term::Symbol::Role::Input && symbol.scalar.type.isFloat())
      (symbol.range ? inputs.someHaveRange : inputs.someLackRange) = true;
  }
  for (const plan::Assumption& assumption : task.plan.assumptions)
    inputs.someHaveRange |= terms.has(assumption.condition, term::kHasFloat);
  for (const plan::Buffer& buffer : task.plan.buffers) {
    for (const plan::FieldBound& bound : buffer.fieldBounds)
      inputs.someHaveRange |= bound.scalar.type.isFloat();
    // The cells of mixed fields are integers.
    if (buffer.element.cell().type.isFloat() || !buffer.fixed.empty()) continue;
    for (const term::Field& field : buffer.element.fields) {
      const auto covers = [&](const plan::FieldBound& bound) {
        return field.offset - bound.offset < bound.bytes();
      };
      inputs.someLackRange |=
          field.scalar.type.isFloat() && std::ranges::none_of(buffer.fieldBounds, covers);
    }
  }
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    const std::vector<ir::Instruction>& code = task.code[launch]->code;
    inputs.someHaveRange |=
        std::ranges::count(code, ir::Opcode::Assume, &ir::Instruction::opcode) != 0 &&
        std::ranges::any_of(code, [](const ir::Instruction& one) {
          return one.opcode == ir::Opcode::Compute && one.op >= Op::FEq && one.op <= Op::FLe;
        });
  }
  return inputs;
}

bool isOutput(const Task& task, const plan::Buffer& buffer) {
  return buffer.fixed.empty() &&
         task.plan.terms->symbol(buffer.contents).role == term::Symbol::Role::Uninitialized;
}

bool hasOutputs(const Task& task) {
  return std::any_of(task.plan.buffers.begin(), task.plan.buffers.end(),
                     [&](const plan::Buffer& buffer) { return isOutput(task, buffer); });
}

bool hasGoals(const Task& task) {
  const plan::Plan& plan = task.plan;
  return !plan.claims.empty() ||
         std::any_of(plan.launches.begin(), plan.launches.end(),
                     [](const plan::Launch& launch) {
                       return launch.role == Role::Reference || launch.role == Role::Postcondition;
                     }) ||
         std::ranges::any_of(task.code, ensures) || hasOutputs(task);
}

term::View resultView(const Task& task) {
  return task.settings.exactFloats ? term::View::Ieee : term::View::Real;
}

explore::FaultKey wrongResultKey(const Task& task) {
  const std::uint32_t launch = task.lastKernel();
  const std::uint32_t end = task.code[launch]->code.size() - 1;
  return {plan::Kind::WrongResult, launch, end, end};
}

Goals::Goals(const Task& task, explore::Context& context, explore::Execution& execution,
             explore::World& world, Comparisons* share)
    : task_(task),
      context_(context),
      execution_(execution),
      world_(world),
      share_(share),
      keepsFloats_(resultView(task) == term::View::Real &&
                   (hasFloatCode(task) || !task.plan.claims.empty())) {
  const std::vector<bool> compared = comparedBuffers(task);
  for (std::uint32_t buffer = 0; buffer < compared.size(); ++buffer) {
    if (isOutput(task, task.plan.buffers[buffer])) requireWritten(buffer);
    if (compared[buffer]) compareBuffer(buffer);
  }
  term::Substitution resolve = execution.resolver(world);
  if (!task.plan.loops.empty())
    unrolled_ = plan::unrolledClaims(task.plan, std::ref(resolve), task.budget);
  for (std::uint32_t index = 0; index < claims().size(); ++index) {
    const plan::Claim& claim = claims()[index];
    add(resolve(claim.actual), resolve(claim.expected),
        {Source::Claim, {context.terms.type(claim.actual), claim.isSigned}, index});
  }
  for (std::uint32_t index = 0; index < world.ensured.size(); ++index) {
    add(world.ensured[index].condition, kTrue, {Source::Postcondition, {}, index});
  }
}

bool Goals::isComputedWithFloats(Term term) const {
  const term::Node& node = context_.terms.node(term);
  return keepsFloats_ && node.op >= Op::InputAt &&
         context_.terms.has(node.op == Op::InputAt ? node.a : term, term::kHasFloat);
}

std::optional<term::Tolerance> Goals::toleranceOf(std::size_t goal) const {
  const Origin& origin = origins_[goal];
  if (!origin.scalar.type.isFloat()) return std::nullopt;
  const bool hasOwn = origin.source == Source::Claim && claims()[origin.index].tolerance;
  return hasOwn ? claims()[origin.index].tolerance : task_.settings.tolerance;
}

void Goals::add(Term actual, Term expected, const Origin& origin) {
  total_ += origin.source == Source::Output ? 0 : 1;
  if (actual == expected && !isComputedWithFloats(actual)) return;
  involvesFloats_ = involvesFloats_ || context_.terms.has(actual, term::kHasFloat) ||
                    context_.terms.has(expected, term::kHasFloat);
  equations_.push_back({actual, expected});
  origins_.push_back(origin);
}

/// What is padding to the kernel counts if the reference has a field there, or has stored to it.
/// Copies of whole structures are no such stores.
bool Goals::isData(std::uint32_t buffer, Value offset, term::Type type, Value theirs, Term guard) {
  const term::Layout& element = task_.plan.buffers[buffer].element;
  bool copies = false;
  for (std::size_t launch = 0; launch < task_.code.size(); ++launch) {
    const plan::Launch& planned = task_.plan.launches[launch];
    if (planned.role != Role::Reference) continue;
    for (std::size_t at = 0; at < planned.arguments.size(); ++at) {
      const auto* argument = std::get_if<plan::BufferArgument>(&planned.arguments[at]);
      if (argument == nullptr || argument->buffer != buffer) continue;
      const ir::Parameter& parameter = task_.code[launch]->parameters[at];
      const term::Layout& layout = parameter.layout;
      if (offset.isConcrete() ? !layout.isPadding((offset.bits - argument->offset) % layout.size)
                              : layout.name != element.name)
        return true;
      copies |= context_.code[launch]->facts.copiedTo[parameter.object];
    }
  }
  return !copies &&
         theirs != explore::Storage(world_.reference[buffer].backing()).read(offset, type, guard);
}

void Goals::compareElement(std::uint32_t buffer, Value start, Term guard) {
  term::Store& terms = context_.terms;
  const std::size_t declared = task_.plan.buffers[buffer].element.fields.size();
  for (std::size_t number = 0; number < fields_.size(); ++number) {
    const term::Field& field = fields_[number];
    const term::Type type = field.scalar.type;
    const Value offset =
        start.isConcrete()
            ? Value{start.bits + field.offset}
            : context_.value(terms.binary(Op::Add, start.term, context_.number(field.offset)));
    const auto read = [&](explore::Storage& storage) {
      const bool isPlain = offset.isConcrete() && storage.isOneCell(offset.bits, type.bytes());
      if (!isPlain && &storage == &world_.reference[buffer] && context_.relevance.hasSkipped())
        execution_.restartUnskipped();
      return isPlain ? storage.at(offset.bits) : storage.read(offset, type, guard);
    };
    const Value theirs = read(world_.reference[buffer]);
    if (context_.relevance.isPlaceholder(theirs)) execution_.restartUnskipped();
    if (number >= declared && !isData(buffer, offset, type, theirs, guard)) continue;
    const Value mine = read(world_.buffers[buffer]);
    if (mine == theirs && (mine.isConcrete() || !isComputedWithFloats(mine.term))) {
      ++total_;
      continue;
    }
    const Term expected = context_.term(theirs, type);
    const Term actual = context_.term(mine, type);
    add(guard == kTrue ? actual : terms.ite(guard, actual, expected), expected,
        {Source::Reference, field.scalar, buffer, offset.bits});
  }
}

void Goals::compareBuffer(std::uint32_t buffer) {
  term::Store& terms = context_.terms;
  const std::uint64_t width = task_.plan.buffers[buffer].element.size;
  const Value size = execution_.sizeOf(buffer);
  fields_ = task_.plan.buffers[buffer].element.fields;
  for (const term::Field& piece : paddingOf(task_.plan.buffers[buffer].element))
    fields_.push_back(piece);
  const auto isInside = [&](Term start) {
    return terms.compare(Op::Ult, start, context_.term(size, term::kI64));
  };
  explore::Storage& mine = world_.buffers[buffer];
  explore::Storage& theirs = world_.reference[buffer];
  if (!mine.listWrites() || !theirs.listWrites()) {
    // There are too many cells to list, so one that may be any stands for all.
    const term::SymbolId any =
        context_.session.symbol({"element",
                                 {term::kI64},
                                 term::Symbol::Role::Choice,
                                 true,
                                 term::Symbol::Range{0, explore::Backing::kLargest / width}});
    const Term start = terms.binary(Op::Mul, terms.input(any, buffer), context_.number(width));
    return compareElement(buffer, context_.value(start), isInside(start));
  }
  std::uint64_t myOffset = mine.nextWritten(0);
  std::uint64_t theirOffset = theirs.nextWritten(0);
  std::string* const states = share_ != nullptr ? &(*share_)[buffer] : nullptr;
  for (std::uint64_t next = 0;;) {
    if (myOffset < next) myOffset = mine.nextWritten(next);
    if (theirOffset < next) theirOffset = theirs.nextWritten(next);
    const std::uint64_t offset = std::min(myOffset, theirOffset);
    if (offset == explore::Storage::kEnd) break;
    const std::uint64_t start = offset == next ? offset : offset - offset % width;
    next = start + width;
    if (size.isConcrete() && start >= size.bits) break;
    if (states != nullptr) {
      const bool isMine = myOffset < next;
      if (states->size() * width != start) states->resize(start / width);
      states->push_back(isMine ? kCompared : kLeftToOthers);
      if (!isMine) continue;
    }
    compareElement(buffer, {start}, size.isConcrete() ? kTrue : isInside(context_.number(start)));
  }
}

void Goals::requireWritten(std::uint32_t buffer) {
  const plan::Buffer& planned = task_.plan.buffers[buffer];
  const Value size = execution_.sizeOf(buffer);
  if (!size.isConcrete()) {
    throw GaveUp(GaveUp::Reason::Limit,
                 "the size of the output " + planned.name + " has too many possible values",
                 "bound the scalars that it rests on");
  }
  for (std::uint64_t start = 0; start < size.bits; start += planned.element.size) {
    for (const term::Field& field : planned.element.fields) {
      const Value value =
          world_.buffers[buffer].read({start + field.offset}, field.scalar.type, kTrue);
      if (value.isConcrete() || !context_.terms.has(value.term, term::kHasUninitialized)) continue;
      const Term unwritten = context_.session.definedness.undefinedWhen(value.term);
      add(unwritten, term::kFalse, {Source::Output, {}, buffer, start + field.offset});
      if (unwritten == kTrue) return;
    }
  }
}

std::string Goals::nameOf(std::size_t goal) const {
  const Origin& origin = origins_[goal];
  if (origin.source == Source::Claim) return claims()[origin.index].label;
  if (origin.source == Source::Postcondition) return {};
  const plan::Buffer& buffer = task_.plan.buffers[origin.index];
  return buffer.name + buffer.element.describe(static_cast<std::int64_t>(origin.offset));
}

plan::Label Goals::labelOf(std::size_t goal) const {
  const Origin& origin = origins_[goal];
  if (origin.source == Source::Claim)
    return {{claims()[origin.index].location, {}}, "claimed here"};
  if (origin.source == Source::Postcondition)
    return {world_.ensured[origin.index].site, "claimed here"};
  const std::string& name = task_.plan.buffers[origin.index].name;
  if (const Site* store = soleStoreTo(task_, origin.index))
    return {*store, name + " is written here"};
  return {{task_.code[task_.lastKernel()]->location, {}}, "this kernel computes " + name};
}

}  // namespace clprove::prove
