#include "frontend/lower/lower.hpp"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "frontend/lower/call_graph.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/frame.hpp"
#include "frontend/lower/lifetimes.hpp"
#include "frontend/lower/spaces.hpp"
#include "frontend/lower/types.hpp"
#include "support/error.hpp"

namespace clprove::frontend {

namespace {

std::optional<std::uint64_t> attribute(const llvm::Function& function, const char* name,
                                       unsigned index) {
  const llvm::MDNode* node = function.getMetadata(name);
  if (node == nullptr || index >= node->getNumOperands()) return std::nullopt;
  return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(index))->getZExtValue();
}

/// What CUDA's attributes say of a function: `kernel`, or `maxntidx` for its launch bounds.
std::optional<std::uint64_t> annotation(const llvm::Function& function, const char* name) {
  const llvm::NamedMDNode* all = function.getParent()->getNamedMetadata("nvvm.annotations");
  if (all == nullptr) return std::nullopt;
  for (const llvm::MDNode* node : all->operands()) {
    if (node->getNumOperands() == 3 &&
        llvm::mdconst::dyn_extract_or_null<llvm::Function>(node->getOperand(0)) == &function &&
        llvm::cast<llvm::MDString>(node->getOperand(1))->getString() == name)
      return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(2))->getZExtValue();
  }
  return std::nullopt;
}

void readAttributes(const llvm::Function& source, const Dialect& dialect, ir::Function& function) {
  if (dialect.isCuda) {
    function.isCuda = true;
    function.isKernel = annotation(source, "kernel").has_value();
    function.largestGroup = annotation(source, "maxntidx");
    function.requiredSubGroupSize = dialect.subGroupSize;
    return;
  }
  function.isKernel = source.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (const auto size = attribute(source, "reqd_work_group_size", dimension)) {
      if (!function.requiredLocalSize) function.requiredLocalSize = {1, 1, 1};
      function.requiredLocalSize->at(dimension) = *size;
    }
  }
  function.allowsPartialGroups =
      source.getFnAttribute("uniform-work-group-size").getValueAsString() == "false";
  function.requiredSubGroupSize = attribute(source, "intel_reqd_sub_group_size", 0);
}

/// The variables of the parameters, by their position in the source.
std::map<unsigned, const llvm::DbgDeclareInst*> parameterNotes(const llvm::Function& function) {
  std::map<unsigned, const llvm::DbgDeclareInst*> notes;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* note = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction);
    if (note != nullptr && note->getVariable()->isParameter()) {
      notes[note->getVariable()->getArg() - 1] = note;
    }
  }
  return notes;
}

term::Layout pixelLayout() {
  term::Layout layout{.name = "pixel", .size = 16, .alignment = 16};
  for (const char* channel : {".x", ".y", ".z", ".w"}) {
    layout.fields.push_back(
        {channel, static_cast<std::uint32_t>(4 * layout.fields.size()), {term::kI32}});
  }
  return layout;
}

/// Describes the parameters of the entry point, and makes its arguments of them.
class Signature {
 public:
  Signature(Builder& builder, Frame& frame, const Dialect& dialect)
      : builder_(builder), frame_(frame), dialect_(dialect) {}

  Lanes add(const llvm::Argument& argument, const llvm::DbgDeclareInst& note) {
    const llvm::DIType* type = note.getVariable()->getType();
    const SourceLocation declared = locationOf(*note.getDebugLoc().get());
    ir::Parameter parameter;
    parameter.name = note.getVariable()->getName().str();
    if (parameter.name.empty()) parameter.name = fmt::format("_{}", note.getVariable()->getArg());
    parameter.declaration =
        dialect_.isCuda ? declareQualified(type, parameter.name) : declare(type, parameter.name);

    Lanes lanes;
    if (handleOf(*argument.getType()) == Handle::Image) {
      lanes = addImage(parameter, declared);
    } else if (isPointer(*argument.getType()) && !argument.hasByValAttr()) {
      if (dialect_.isCuda && !isPointerOrReference(type))
        throw Unhandled{"a class with its own copy constructor or destructor"};
      parameter.space = dialect_.spaceOf(argument.getType()->getPointerAddressSpace());
      lanes = addPointer(parameter, pointeeOf(type), declared).lanes();
      builder_.graph.function.objects.back().isRestrict = argument.hasNoAliasAttr();
    } else {
      lanes = addValue(parameter, argument, type, declared);
    }
    builder_.graph.function.parameters.push_back(std::move(parameter));
    return lanes;
  }

  /// To be called after the last `add`.
  void addMembers() {
    for (Member& member : members_) {
      const Pointer target = addPointer(member.parameter, member.pointee, member.declared);
      builder_.store(member.place, builder_.addressOf(target), 1);
      builder_.graph.function.parameters.push_back(std::move(member.parameter));
    }
  }

 private:
  struct Member {
    ir::Parameter parameter;
    const llvm::DIType* pointee = nullptr;
    SourceLocation declared;
    Pointer place;
  };

  Pointer addObject(ir::Parameter& parameter, const SourceLocation& declared) {
    const ir::Function& function = builder_.graph.function;
    parameter.object = static_cast<std::uint32_t>(function.objects.size());
    return builder_.newObject({.variable = {parameter.name, declared},
                               .space = parameter.space,
                               .element = parameter.layout,
                               .alignment = parameter.layout.alignment,
                               .bufferAlignment = dialect_.bufferAlignment,
                               .parameter = function.parameters.size()});
  }

  Lanes addImage(ir::Parameter& parameter, const SourceLocation& declared) {
    parameter.kind = ir::Parameter::Kind::Image;
    parameter.layout = pixelLayout();
    parameter.space = ir::Space::Global;
    parameter.isConst = parameter.declaration.starts_with("read_only");
    parameter.registers = builder_.newRegisters({term::kI32, term::kI32, term::kI32});
    Lanes lanes{addObject(parameter, declared).object};
    lanes.insert(lanes.end(), parameter.registers.begin(), parameter.registers.end());
    return lanes;
  }

  Pointer addPointer(ir::Parameter& parameter, const llvm::DIType* pointee,
                     const SourceLocation& declared) {
    parameter.kind = ir::Parameter::Kind::Pointer;
    parameter.layout = layoutOf(pointee);
    // A plain function that names no space is given buffers all the same.
    if (parameter.space == ir::Space::Private) parameter.space = ir::Space::Global;
    parameter.isConst = isConst(pointee) || parameter.space == ir::Space::Constant;
    return addObject(parameter, declared);
  }

  Lanes addValue(ir::Parameter& parameter, const llvm::Argument& argument, const llvm::DIType* type,
                 const SourceLocation& declared) {
    std::vector<PointerField> pointers;
    const bool isSampler = handleOf(*argument.getType()) == Handle::Sampler;
    parameter.layout = isSampler ? term::Layout::of({term::kI32}, "sampler_t")
                                 : layoutOf(type, dialect_.isCuda ? &pointers : nullptr);
    parameter.isConst = isConst(type);
    for (const term::Field& field : parameter.layout.fields) {
      parameter.registers.push_back(builder_.newRegister(field.scalar.type));
    }
    if (argument.hasByValAttr()) {
      Lanes copy = storeFields(parameter, argument);
      for (const PointerField& field : pointers) {
        const ir::Parameter member{
            .name = parameter.name + field.path,
            .declaration = parameter.name + field.path,
            .origin = ir::Parameter::Origin::Member,
            .owner = static_cast<std::uint32_t>(builder_.graph.function.parameters.size()),
            .offset = field.offset};
        members_.push_back(
            {member, field.pointee, declared, builder_.advance(Pointer::of(copy), field.offset)});
      }
      return copy;
    }
    if (shapeOf(*argument.getType()).front() != term::kBool) return parameter.registers;
    return {builder_.compute(term::Op::Ne, term::kBool,
                             {parameter.registers[0], builder_.constant(term::kI8, 0)})};
  }

  Lanes storeFields(const ir::Parameter& parameter, const llvm::Argument& argument) {
    const std::uint64_t alignment = argument.getParamAlign().valueOrOne().value();
    const Pointer copy = frame_.allocate(argument, *argument.getParamByValType(), alignment);
    if (builder_.graph.function.objects.back().size == 0) return copy.lanes();
    for (std::size_t index = 0; index < parameter.registers.size(); ++index) {
      builder_.store(builder_.advance(copy, parameter.layout.fields[index].offset),
                     parameter.registers[index], 1);
    }
    return copy.lanes();
  }

  Builder& builder_;
  Frame& frame_;
  const Dialect& dialect_;
  std::vector<Member> members_;
};

std::vector<Lanes> makeArguments(const llvm::Function& function, Builder& builder, Frame& frame) {
  const auto notes = parameterNotes(function);
  Signature signature(builder, frame, Dialect::of(*function.getParent()));
  std::vector<Lanes> arguments;
  for (const llvm::Argument& argument : function.args()) {
    if (argument.hasStructRetAttr()) {
      const std::uint64_t alignment = argument.getParamAlign().valueOrOne().value();
      arguments.push_back(
          frame.allocate(argument, *argument.getParamStructRetType(), alignment).lanes());
      continue;
    }
    const auto note = notes.find(builder.graph.function.parameters.size());
    if (note == notes.end()) throw Unhandled{"a value without debug information"};
    arguments.push_back(signature.add(argument, *note->second));
  }
  signature.addMembers();
  return arguments;
}

}  // namespace

ir::Graph lower(const llvm::Function& function, const std::string& name, const Symbols& symbols,
                const Surroundings& surroundings) {
  requireInlinable(function, symbols);
  const llvm::DISubprogram* source = function.getSubprogram();
  const SourceLocation location = locationOf(source, source != nullptr ? source->getLine() : 0);
  const Dialect& dialect = Dialect::of(*function.getParent());
  if (function.getSection() == "__clprove_clusters")
    throw GaveUp(GaveUp::Reason::Unsupported, "'__cluster_dims__' is not supported", {}, location);
  Builder builder(name, location);
  readAttributes(function, dialect, builder.graph.function);

  const llvm::DataLayout& layout = function.getParent()->getDataLayout();
  const ir::BlockId prologue = builder.block;
  Globals globals(builder, symbols, function, surroundings, prologue);
  Context context{builder, globals, symbols, layout, dialect, surroundings};
  if (dialect.isCuda) context.hasForeignPointers = globals.newFlag();
  Frame frame(context, function);
  std::vector<Lanes> arguments;
  try {
    arguments = makeArguments(function, builder, frame);
  } catch (const Unhandled& unhandled) {
    throw GaveUp(GaveUp::Reason::Unsupported,
                 fmt::format("{} is not supported as a parameter of '{}'", unhandled.message, name),
                 {}, location);
  }

  const ir::BlockId start = builder.block = builder.graph.newBlock();
  frame.run(arguments);
  builder.append({.opcode = ir::Opcode::Return});
  builder.block = prologue;
  builder.site = 0;
  builder.jump(start);
  builder.graph.removeUnreachableBlocks();
  if (dialect.isCuda) guardSpaces(builder.graph, globals.tables());
  expirePointers(builder.graph, context.loadedPointers);
  return std::move(builder.graph);
}

}  // namespace clprove::frontend
