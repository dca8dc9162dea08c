#include "frontend/lower/lower.hpp"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "frontend/lower/call_graph.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/frame.hpp"
#include "frontend/lower/lifetimes.hpp"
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

void readAttributes(const llvm::Function& source, ir::Function& function) {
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
  Signature(Builder& builder, Frame& frame) : builder_(builder), frame_(frame) {}

  Lanes add(const llvm::Argument& argument, const llvm::DbgDeclareInst& note) {
    const llvm::DIType* type = note.getVariable()->getType();
    const SourceLocation declared = locationOf(*note.getDebugLoc().get());
    ir::Parameter parameter;
    parameter.name = note.getVariable()->getName().str();
    if (parameter.name.empty()) parameter.name = fmt::format("_{}", note.getVariable()->getArg());
    parameter.declaration = declare(type, parameter.name);

    Lanes lanes;
    if (handleOf(*argument.getType()) == Handle::Image) {
      lanes = addImage(parameter, declared);
    } else if (isPointer(*argument.getType()) && !argument.hasByValAttr()) {
      lanes = addPointer(parameter, argument, pointeeOf(type), declared);
    } else {
      lanes = addValue(parameter, argument, type);
    }
    builder_.graph.function.parameters.push_back(std::move(parameter));
    return lanes;
  }

 private:
  Pointer addObject(ir::Parameter& parameter, const SourceLocation& declared) {
    const ir::Function& function = builder_.graph.function;
    parameter.object = static_cast<std::uint32_t>(function.objects.size());
    return builder_.newObject({.variable = {parameter.name, declared},
                               .space = parameter.space,
                               .element = parameter.layout,
                               .alignment = parameter.layout.alignment,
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

  Lanes addPointer(ir::Parameter& parameter, const llvm::Argument& argument,
                   const llvm::DIType* pointee, const SourceLocation& declared) {
    parameter.kind = ir::Parameter::Kind::Pointer;
    parameter.layout = layoutOf(pointee);
    parameter.space = spaceOf(argument.getType()->getPointerAddressSpace());
    // A plain function that names no space is given buffers all the same.
    if (parameter.space == ir::Space::Private) parameter.space = ir::Space::Global;
    parameter.isConst = isConst(pointee) || parameter.space == ir::Space::Constant;
    const Pointer pointer = addObject(parameter, declared);
    builder_.graph.function.objects.back().isRestrict = argument.hasNoAliasAttr();
    return pointer.lanes();
  }

  Lanes addValue(ir::Parameter& parameter, const llvm::Argument& argument,
                 const llvm::DIType* type) {
    const bool isSampler = handleOf(*argument.getType()) == Handle::Sampler;
    parameter.layout = isSampler ? term::Layout::of({term::kI32}, "sampler_t") : layoutOf(type);
    parameter.isConst = isConst(type);
    for (const term::Field& field : parameter.layout.fields) {
      parameter.registers.push_back(builder_.newRegister(field.scalar.type));
    }
    if (argument.hasByValAttr()) return storeFields(parameter, argument);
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
};

std::vector<Lanes> makeArguments(const llvm::Function& function, Builder& builder, Frame& frame) {
  const auto notes = parameterNotes(function);
  Signature signature(builder, frame);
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
  return arguments;
}

}  // namespace

ir::Graph lower(const llvm::Function& function, const Symbols& symbols, bool dividesByZero) {
  requireInlinable(function, symbols);
  const llvm::DISubprogram* source = function.getSubprogram();
  const SourceLocation location = locationOf(source, source != nullptr ? source->getLine() : 0);
  const std::string name(builtins::sourceName(function.getName()));
  Builder builder(name, location);
  readAttributes(function, builder.graph.function);

  const llvm::DataLayout& layout = function.getParent()->getDataLayout();
  const ir::BlockId prologue = builder.block;
  Globals globals(builder, symbols, layout, prologue);
  Context context{builder, globals, symbols, layout, dividesByZero};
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
  expirePointers(builder.graph, context.loadedPointers);
  return std::move(builder.graph);
}

}  // namespace clprove::frontend
