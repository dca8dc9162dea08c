#include "frontend/lower/globals.hpp"

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "frontend/limits.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/types.hpp"
#include "support/error.hpp"

namespace clprove::frontend {

namespace {

constexpr std::uint32_t kAlignmentOfDynamicShared = 16;

const llvm::DIVariable* variableOf(const llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> notes;
  global.getDebugInfo(notes);
  return notes.empty() ? nullptr : notes.front()->getVariable();
}

void addFields(const llvm::DataLayout& layout, llvm::Type& type, std::uint64_t offset,
               std::vector<term::Field>& fields) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(&type)) {
    for (unsigned index = 0; index < record->getNumElements(); ++index) {
      const std::uint64_t at = layout.getStructLayout(record)->getElementOffset(index);
      addFields(layout, *record->getElementType(index), offset + at, fields);
    }
  } else if (type.isArrayTy()) {
    llvm::Type* element = type.getArrayElementType();
    const std::uint64_t stride = layout.getTypeAllocSize(element);
    for (std::uint64_t index = 0; index < type.getArrayNumElements() && fields.size() < kMaxFields;
         ++index) {
      addFields(layout, *element, offset + index * stride, fields);
    }
  } else {
    for (const term::Type lane : isPointer(type) ? std::vector{term::kI64} : tryShapeOf(type)) {
      fields.push_back(
          {"", static_cast<std::uint32_t>(offset), {lane == term::kBool ? term::kI8 : lane}});
      offset += lane.bytes();
    }
  }
}

/// For an object that the source does not name.
void describeByType(ir::Object& object, const llvm::DataLayout& layout, llvm::Type* type) {
  for (; type->isArrayTy(); type = type->getArrayElementType()) {
    object.dimensions.push_back(type->getArrayNumElements());
  }
  object.element = {.name = "unnamed",
                    .size = static_cast<std::uint32_t>(layout.getTypeAllocSize(type))};
  addFields(layout, *type, 0, object.element.fields);
  if (object.element.fields.empty()) object.element = term::Layout::of({term::kI8}, "unnamed");
}

}  // namespace

std::optional<std::vector<std::uint64_t>> bitsOf(const llvm::Constant& constant) {
  const std::size_t count = tryShapeOf(*constant.getType()).size();
  if (count == 0) return std::nullopt;
  if (constant.isNullValue()) return std::vector<std::uint64_t>(count);
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
    const std::uint64_t* words = integer->getValue().getRawData();
    return std::vector(words, words + count);
  }
  if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
    return std::vector{number->getValueAPF().bitcastToAPInt().getZExtValue()};
  }
  return std::nullopt;
}

ir::Object makeObject(const llvm::DataLayout& layout, llvm::Type& type,
                      const llvm::DIVariable* variable, unsigned column) {
  ir::Object object;
  object.size = layout.getTypeAllocSize(&type);
  if (variable != nullptr) {
    describeObject(object, *variable, column);
  } else {
    describeByType(object, layout, &type);
  }
  if (object.size > kMaxVariableBytes) {
    throw GaveUp(GaveUp::Reason::Limit,
                 fmt::format("the variable '{}' has {} bytes, and the limit is {}",
                             object.variable.name, object.size, kMaxVariableBytes),
                 "make it a buffer", object.variable.declared);
  }
  return object;
}

Globals::Globals(Builder& builder, const Symbols& symbols, const llvm::Function& entry,
                 const Surroundings& surroundings, ir::BlockId prologue)
    : builder_(builder),
      symbols_(symbols),
      layout_(entry.getParent()->getDataLayout()),
      dialect_(Dialect::of(*entry.getParent())),
      surroundings_(surroundings),
      prologue_(prologue) {}

ir::Reg Globals::newFlag() {
  const ir::Reg flag = builder_.newRegister(term::kBool);
  const ir::BlockId current = std::exchange(builder_.block, prologue_);
  builder_.assign({flag}, {builder_.constant(term::kBool, 0)});
  builder_.block = current;
  return flag;
}

Pointer Globals::addParameter(ir::Parameter parameter, ir::Object object) {
  ir::Function& function = builder_.graph.function;
  parameter.name = object.variable.name;
  while (std::ranges::count(function.parameters, parameter.name, &ir::Parameter::name) != 0)
    parameter.name += '_';
  parameter.kind = ir::Parameter::Kind::Pointer;
  parameter.declaration = parameter.name;
  parameter.layout = object.element;
  parameter.space = object.space;
  parameter.isConst = object.space == ir::Space::Constant;
  parameter.object = static_cast<std::uint32_t>(function.objects.size());
  object.parameter = function.parameters.size();
  object.bufferAlignment = object.alignment;
  function.parameters.push_back(std::move(parameter));
  return builder_.newObject(std::move(object));
}

/// All these arrays start at one address, so the first stands for them.
Pointer Globals::dynamicShared(ir::Object array) {
  ir::Function& function = builder_.graph.function;
  const auto known = std::ranges::find(function.parameters, ir::Parameter::Origin::DynamicShared,
                                       &ir::Parameter::origin);
  array.alignment = std::max(array.alignment, kAlignmentOfDynamicShared);
  if (known != function.parameters.end()) {
    std::uint32_t& alignment = function.objects[known->object].alignment;
    alignment = std::max(alignment, array.alignment);
    return builder_.pointerTo(known->object);
  }
  array.dimensions.clear();
  array.size = 0;
  return addParameter({.origin = ir::Parameter::Origin::DynamicShared}, std::move(array));
}

/// Its initialiser counts only if no other code in the file can have changed it. A `__constant__`
/// without one is there to be set, if not by this file.
Pointer Globals::hostVariable(const llvm::GlobalVariable& global, ir::Object object) {
  ir::Parameter parameter{.origin = ir::Parameter::Origin::Variable,
                          .qualifiedName = demangledName(global.getName())};
  const std::string name = object.variable.name.substr(0, object.variable.name.find('<'));
  const bool isConstant = object.space == ir::Space::Constant;
  if (global.hasInitializer() && !surroundings_.namedByHost.contains(name) &&
      (isConstant ? !global.getInitializer()->isNullValue()
                  : !surroundings_.namedByOtherKernels.contains(name))) {
    std::vector<Link> links;
    parameter.initial.resize(object.size);
    write(*global.getInitializer(), 0, parameter.initial, links);
    if (!links.empty())
      throw Unhandled{fmt::format("an address in the initialiser of the writable '{}'", name)};
  }
  return addParameter(std::move(parameter), std::move(object));
}

Pointer Globals::pointerTo(const llvm::GlobalVariable& declared) {
  const llvm::GlobalVariable& global = symbols_.resolve(declared);
  if (const auto known = pointers_.find(&global); known != pointers_.end()) return known->second;
  const ir::Space space = dialect_.spaceOf(global.getAddressSpace());
  const std::string name = demangledName(global.getName());
  if (name.starts_with("vtable for ")) throw Unhandled{"a class with virtual functions"};
  const llvm::DIVariable* variable = variableOf(global);
  const bool isSetOutside =
      dialect_.isCuda && space != ir::Space::Local && !global.isConstant() &&
      (variable == nullptr || !llvm::isa_and_nonnull<llvm::DILocalScope>(variable->getScope()));
  const bool isDynamic = dialect_.isCuda && space == ir::Space::Local && !global.hasInitializer();
  if (dialect_.isCuda && space == ir::Space::Private && !global.isConstant())
    throw Unhandled{fmt::format("using '{}', a variable of the host that is not constexpr,", name)};
  if (!global.hasInitializer() && !isDynamic &&
      (!isSetOutside || layout_.getTypeAllocSize(global.getValueType()) == 0))
    throw Unhandled{fmt::format("using '{}', which the program does not define,", name)};
  ir::Object object = makeObject(layout_, *global.getValueType(), variable, 0);
  if (object.variable.name.empty())
    object.variable.name = global.hasInitializer() ? "a literal" : name.substr(name.rfind(':') + 1);
  object.space = space == ir::Space::Private ? ir::Space::Constant : space;
  object.alignment = static_cast<std::uint32_t>(layout_.getPreferredAlign(&global).value());
  if (global.getAlign()) object.alignment = static_cast<std::uint32_t>(global.getAlign()->value());

  if (isDynamic) return pointers_[&global] = dynamicShared(std::move(object));
  if (isSetOutside && !(variable != nullptr && isConst(variable->getType())))
    return pointers_[&global] = hostVariable(global, std::move(object));

  // Launches share a variable by its name, and each instance of a template has its own.
  if (dialect_.isCuda && space == ir::Space::Global && !global.isConstant())
    object.variable.name = name;
  std::vector<Link> links;
  if (object.space != ir::Space::Local) {
    object.initial.resize(object.size);
    write(*global.getInitializer(), 0, object.initial, links);
  }
  if (dialect_.isCuda && global.isConstant()) object.space = ir::Space::Constant;
  if (links.empty()) return pointers_[&global] = builder_.newObject(std::move(object));
  if (!global.isConstant()) {
    throw Unhandled{
        fmt::format("an address in the initialiser of the writable '{}'", object.variable.name)};
  }

  // Only the executor knows addresses, so each work-item builds its own copy of such a table.
  const Pointer bytes = builder_.newObject(object);
  object.space = ir::Space::Private;
  object.initial.clear();
  const Pointer table = pointers_[&global] = builder_.newObject(object);
  tables_.insert(builder_.graph.function.objects.size() - 1);
  std::vector<Pointer> targets;
  targets.reserve(links.size());
  try {
    for (const Link& link : links) targets.push_back(pointerTo(*link.target));
  } catch (const Unhandled&) {
    pointers_.erase(&global);
    throw;
  }
  const ir::BlockId current = std::exchange(builder_.block, prologue_);
  builder_.copy(table, bytes, object.size, 1);
  for (std::size_t index = 0; index < links.size(); ++index) {
    const ir::Reg address =
        builder_.addressOf(builder_.advance(targets[index], links[index].offset));
    builder_.store(builder_.advance(table, links[index].at), address, 1);
  }
  builder_.block = current;
  return table;
}

void Globals::write(const llvm::Constant& value, std::uint64_t at, std::vector<std::uint8_t>& bytes,
                    std::vector<Link>& links) const {
  // Undefined parts of an initialiser are padding.
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  llvm::Type* type = value.getType();
  if (type->isAggregateType() || type->isVectorTy()) {
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    const auto* packed = llvm::dyn_cast<llvm::ConstantDataSequential>(&value);
    if (packed == nullptr && !llvm::isa<llvm::ConstantAggregate>(value)) {
      throw Unhandled{"an initialiser that is computed from an address"};
    }
    const unsigned count = packed != nullptr ? packed->getNumElements() : value.getNumOperands();
    for (unsigned index = 0; index < count; ++index) {
      const llvm::Constant& part = *value.getAggregateElement(index);
      std::uint64_t offset = index * std::uint64_t{layout_.getTypeAllocSize(part.getType())};
      if (record != nullptr) offset = layout_.getStructLayout(record)->getElementOffset(index);
      write(part, at + offset, bytes, links);
    }
    return;
  }
  if (const auto bits = bitsOf(value)) {
    for (const std::uint64_t word : *bits) {
      for (unsigned byte = 0; byte < shapeOf(*type).front().bytes(); ++byte) {
        bytes.at(at++) = static_cast<std::uint8_t>(word >> (8 * byte));
      }
    }
    return;
  }
  if (type->isPointerTy()) {
    llvm::APInt offset(64, 0);
    const llvm::Value* base = value.stripAndAccumulateConstantOffsets(layout_, offset, true);
    if (llvm::isa<llvm::ConstantPointerNull>(base) && offset.isZero()) return;
    if (const auto* target = llvm::dyn_cast<llvm::GlobalVariable>(base)) {
      return links.push_back({at, target, offset.getSExtValue()});
    }
  }
  throw Unhandled{"an initialiser that is neither a number nor the address of a variable"};
}

}  // namespace clprove::frontend
