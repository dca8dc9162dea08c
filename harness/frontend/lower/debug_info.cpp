#include "frontend/lower/debug_info.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>

#include "frontend/builtins/call.hpp"
#include "frontend/limits.hpp"
#include "frontend/lower/dialect.hpp"
#include "frontend/source/text.hpp"
#include "support/error.hpp"

namespace clprove::frontend {

namespace dwarf = llvm::dwarf;
using llvm::DICompositeType;
using llvm::DIDerivedType;
using llvm::DIType;

namespace {

bool hasTag(const DIType* type, unsigned tag) { return type != nullptr && type->getTag() == tag; }

const DIType* baseOf(const DIType* type) { return llvm::cast<DIDerivedType>(type)->getBaseType(); }

bool isQualifier(const DIType* type) {
  return hasTag(type, dwarf::DW_TAG_const_type) || hasTag(type, dwarf::DW_TAG_volatile_type) ||
         hasTag(type, dwarf::DW_TAG_restrict_type) || hasTag(type, dwarf::DW_TAG_atomic_type);
}

bool isAlias(const DIType* type) {
  return isQualifier(type) || hasTag(type, dwarf::DW_TAG_typedef);
}

const DIType* unqualified(const DIType* type) {
  while (isQualifier(type)) type = baseOf(type);
  return type;
}

const DIType* underlying(const DIType* type) {
  while (isAlias(type)) type = baseOf(type);
  return type;
}

/// Null for a vector too.
const DICompositeType* asArray(const DIType* type) {
  const bool isArray = hasTag(type, dwarf::DW_TAG_array_type) && !type->isVector();
  return isArray ? llvm::cast<DICompositeType>(type) : nullptr;
}

std::vector<std::uint64_t> extentsOf(const DICompositeType& array) {
  std::vector<std::uint64_t> extents;
  for (const llvm::DINode* node : array.getElements()) {
    const auto* count =
        llvm::cast<llvm::DISubrange>(node)->getCount().dyn_cast<llvm::ConstantInt*>();
    extents.push_back(count != nullptr ? std::max<std::int64_t>(count->getSExtValue(), 0) : 0);
  }
  return extents;
}

std::uint64_t sizeOf(const DIType* type) {
  type = underlying(type);
  if (isPointerOrReference(type)) return sizeof(std::uint64_t);
  return type != nullptr ? type->getSizeInBits() / 8 : 1;
}

term::Scalar scalarOf(const DIType* type) {
  const auto bits = static_cast<unsigned>(8 * sizeOf(type));
  const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
  const unsigned encoding = basic != nullptr ? basic->getEncoding() : 0;
  if (encoding == dwarf::DW_ATE_float) return {term::Type::floating(bits), true};
  return {term::Type::integer(bits),
          encoding == dwarf::DW_ATE_signed || encoding == dwarf::DW_ATE_signed_char};
}

std::string laneName(std::uint64_t lane, std::uint64_t lanes) {
  return lanes <= 4 ? fmt::format(".{}", "xyzw"[lane]) : fmt::format(".s{:x}", lane);
}

/// Lists the scalars of a type. Each `add` returns the alignment that the part asks for.
class FieldCollector {
 public:
  FieldCollector(term::Layout& layout, std::vector<PointerField>* pointers)
      : layout_(layout), pointers_(pointers) {}

  std::uint64_t add(const DIType* declared, const std::string& path, std::uint64_t offset) {
    const DIType* type = underlying(declared);
    const auto* composite = llvm::dyn_cast_or_null<DICompositeType>(type);
    if (pointers_ != nullptr && unions_ == 0 && isPointerOrReference(type) &&
        !hasTag(underlying(baseOf(type)), dwarf::DW_TAG_subroutine_type)) {
      pointers_->push_back({path, static_cast<std::uint32_t>(offset), baseOf(type)});
      return sizeof(std::uint64_t);
    }
    if (composite == nullptr) return addScalar(type, path, offset);
    if (hasTag(type, dwarf::DW_TAG_enumeration_type)) {
      return add(composite->getBaseType(), path, offset);
    }
    if (asArray(type) != nullptr) {
      return addArray(composite->getBaseType(), extentsOf(*composite), path, offset);
    }
    if (!type->isVector()) return addMembers(*composite, path, offset);
    const std::uint64_t lanes = extentsOf(*composite).at(0);
    const DIType* element = composite->getBaseType();
    if (lanes == 1 && scalarOf(underlying(element)).type == term::kF16) {
      addScalar(type, path, offset);
      layout_.fields.back().scalar = {term::kBF16, true};
      return sizeOf(type);
    }
    for (std::uint64_t lane = 0; lane < lanes; ++lane) {
      add(element, path + laneName(lane, lanes), offset + lane * sizeOf(element));
    }
    return sizeOf(type);
  }

 private:
  std::uint64_t addScalar(const DIType* type, const std::string& path, std::uint64_t offset) {
    if (layout_.fields.size() >= kMaxFields) {
      throw GaveUp(GaveUp::Reason::Limit,
                   fmt::format("the type '{}' has more than {} scalars", layout_.name, kMaxFields),
                   "pass its arrays as buffers of their own");
    }
    const std::uint64_t size = sizeOf(type);
    if (size > 0 && size <= 8) {
      const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
      layout_.fields.push_back({path, static_cast<std::uint32_t>(offset), scalarOf(type),
                                basic != nullptr && basic->getEncoding() == dwarf::DW_ATE_boolean});
    }
    // A wider scalar is held in words.
    for (std::uint64_t part = 0; size > 8 && part < size; part += 8) {
      layout_.fields.push_back({path, static_cast<std::uint32_t>(offset + part), {term::kI64}});
    }
    return size;
  }

  std::uint64_t addArray(const DIType* element, const std::vector<std::uint64_t>& extents,
                         const std::string& path, std::uint64_t offset) {
    std::uint64_t count = sizeOf(element) == 0 ? 0 : 1;
    for (const std::uint64_t extent : extents) count *= extent;
    std::uint64_t alignment = 1;
    for (std::uint64_t index = 0; index < count; ++index) {
      std::string subscripts;
      std::uint64_t stride = count;
      for (const std::uint64_t extent : extents) {
        stride /= extent;
        subscripts += fmt::format("[{}]", index / stride % extent);
      }
      alignment = add(element, path + subscripts, offset + index * sizeOf(element));
    }
    return alignment;
  }

  std::uint64_t addMembers(const DICompositeType& record, const std::string& path,
                           std::uint64_t offset) {
    std::uint64_t alignment = 1;
    bool isPacked = false;
    const bool isUnion = hasTag(&record, dwarf::DW_TAG_union_type);
    unions_ += isUnion ? 1 : 0;
    std::uint64_t covered = 0;
    for (const llvm::DINode* node : record.getElements()) {
      const auto* member = llvm::dyn_cast<DIDerivedType>(node);
      if ((!hasTag(member, dwarf::DW_TAG_member) && !hasTag(member, dwarf::DW_TAG_inheritance)) ||
          member->isStaticMember())
        continue;
      // The one member of a library's wrapper, such as `__half`, is the value itself.
      const std::string name = member->getName() == "__x" ? "" : member->getName().str();
      const std::uint64_t at = member->getOffsetInBits() / 8;
      if (member->isBitField()) {
        const std::uint64_t end = (member->getOffsetInBits() + member->getSizeInBits() + 7) / 8;
        for (covered = std::max(covered, at); covered < end; ++covered)
          addScalar(nullptr, fmt::format("{}.(byte {})", path, covered), offset + covered);
        continue;
      }
      const std::uint64_t wanted = std::max<std::uint64_t>(
          {1, member->getAlignInBytes(),
           add(member->getBaseType(), name.empty() ? path : path + "." + name, offset + at)});
      isPacked |= at % wanted != 0 || sizeOf(&record) % wanted != 0;
      alignment = std::max(alignment, wanted);
    }
    unions_ -= isUnion ? 1 : 0;
    return std::max<std::uint64_t>(isPacked ? 1 : alignment, record.getAlignInBytes());
  }

  term::Layout& layout_;
  std::vector<PointerField>* pointers_;
  unsigned unions_ = 0;  ///< Around the current part.
};

/// Clang describes an image or an event as a pointer to a struct such as `opencl_image2d_ro_t`.
std::optional<std::string> handleName(const DIType* pointer) {
  const DIType* pointee = baseOf(pointer);
  if (pointee == nullptr || !pointee->isForwardDecl()) return std::nullopt;
  llvm::StringRef name = pointee->getName();
  if (!name.consume_front("opencl_")) return std::nullopt;
  if (name.consume_back("_ro_t")) return "read_only " + name.str() + "_t";
  if (name.consume_back("_wo_t")) return "write_only " + name.str() + "_t";
  if (name.consume_back("_rw_t")) return "read_write " + name.str() + "_t";
  return name.str();
}

std::string spaceQualifier(const DIDerivedType& pointer) {
  const auto space = pointer.getDWARFAddressSpace();
  switch (space ? *space : 0) {
    case 1: return "__global ";
    case 2: return "__constant ";
    case 3: return "__local ";
    default: return "";
  }
}

std::string plainName(const DIType* type) {
  if (type == nullptr) return "void";
  std::string name = type->getName().str();
  // Only C++ gives its types identifiers, and needs no keyword before their names.
  const auto* composite = llvm::dyn_cast<DICompositeType>(type);
  if (composite != nullptr && !composite->getIdentifier().empty()) return name;
  if (hasTag(type, dwarf::DW_TAG_structure_type)) return "struct " + name;
  if (hasTag(type, dwarf::DW_TAG_union_type)) return "union " + name;
  if (hasTag(type, dwarf::DW_TAG_enumeration_type)) return "enum " + name;
  if (type->isVector()) {
    const auto& vector = *llvm::cast<DICompositeType>(type);
    std::string lane = plainName(underlying(vector.getBaseType()));
    if (lane.starts_with("unsigned ")) lane.replace(0, lane.find(' ') + 1, "u");
    return fmt::format("{}{}", lane, extentsOf(vector).at(0));
  }
  return name == "_Bool" ? "bool" : name;
}

std::string attach(const std::string& specifier, const std::string& declarator) {
  const bool isTight = declarator.empty() || declarator[0] == '*' || declarator[0] == '[';
  return specifier + (isTight ? "" : " ") + declarator;
}

}  // namespace

SourceLocation locationOf(const llvm::DIScope* scope, unsigned line, unsigned column) {
  return {scope != nullptr ? tidyPath(scope->getFilename()) : "", line, column};
}

SourceLocation locationOf(const llvm::DILocation& location) {
  return locationOf(location.getScope(), location.getLine(), location.getColumn());
}

std::string demangledName(std::string_view symbol) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string name(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(name.c_str())) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr)
                             : demangler.finishDemangle(nullptr, nullptr),
      std::free);
  name = text.get();
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;)
    name.erase(at, kAnonymous.size());
  return name;
}

std::string nameOf(const llvm::Function& function) {
  if (!Dialect::of(*function.getParent()).isCuda)
    return std::string(builtins::sourceName(function.getName()));
  const llvm::DISubprogram* source = function.getSubprogram();
  if (source == nullptr) return demangledName(function.getName());
  const auto* owner = llvm::dyn_cast_or_null<DICompositeType>(source->getScope());
  if (owner == nullptr) return source->getName().str();
  return owner->getName().empty() ? "a lambda"
                                  : (owner->getName() + "::" + source->getName()).str();
}

term::Layout layoutOf(const DIType* type, std::vector<PointerField>* pointers) {
  term::Layout layout;
  layout.name = declare(unqualified(type), "");
  const std::uint64_t alignment = FieldCollector(layout, pointers).add(type, "", 0);
  if (layout.fields.empty()) return term::Layout::of({term::kI8}, layout.name);
  layout.size = static_cast<std::uint32_t>(sizeOf(type));
  layout.alignment = static_cast<std::uint32_t>(std::bit_floor(alignment));
  return layout;
}

void describeObject(ir::Object& object, const llvm::DIVariable& variable, unsigned column) {
  object.variable = {variable.getName().str(),
                     locationOf(variable.getFile(), variable.getLine(), column)};
  const DIType* element = variable.getType();
  while (const DICompositeType* array = asArray(underlying(element))) {
    for (const std::uint64_t extent : extentsOf(*array)) object.dimensions.push_back(extent);
    element = array->getBaseType();
  }
  object.element = layoutOf(element);
}

bool isPointerOrReference(const DIType* type) {
  type = underlying(type);
  return hasTag(type, dwarf::DW_TAG_pointer_type) || hasTag(type, dwarf::DW_TAG_reference_type) ||
         hasTag(type, dwarf::DW_TAG_rvalue_reference_type);
}

const DIType* pointeeOf(const DIType* type) {
  return isPointerOrReference(type) ? baseOf(underlying(type)) : nullptr;
}

bool isConst(const DIType* type) {
  for (; isAlias(type); type = baseOf(type)) {
    if (hasTag(type, dwarf::DW_TAG_const_type)) return true;
  }
  const DICompositeType* array = asArray(type);
  return array != nullptr && isConst(array->getBaseType());
}

std::string declare(const DIType* type, const std::string& name) {
  if (isQualifier(type)) {
    // The qualifiers of a pointer itself mean nothing to a caller.
    const bool isShown = !hasTag(unqualified(type), dwarf::DW_TAG_pointer_type);
    const char* word = hasTag(type, dwarf::DW_TAG_const_type)      ? "const "
                       : hasTag(type, dwarf::DW_TAG_volatile_type) ? "volatile "
                                                                   : "";
    return (isShown ? word : "") + declare(baseOf(type), name);
  }
  if (const DICompositeType* array = asArray(type)) {
    std::string declarator = name.starts_with('*') ? "(" + name + ")" : name;
    for (const std::uint64_t extent : extentsOf(*array)) declarator += fmt::format("[{}]", extent);
    return declare(array->getBaseType(), declarator);
  }
  if (!hasTag(type, dwarf::DW_TAG_pointer_type)) return attach(plainName(type), name);
  if (const auto handle = handleName(type)) return attach(*handle, name);
  const std::string space = spaceQualifier(*llvm::cast<DIDerivedType>(type));
  const std::string declarator = attach("*", name);
  if (hasTag(unqualified(baseOf(type)), dwarf::DW_TAG_pointer_type)) {
    return declare(baseOf(type), space + declarator);
  }
  return space + declare(baseOf(type), declarator);
}

std::string declareQualified(const DIType* type, const std::string& name) {
  if (const DICompositeType* array = asArray(type)) {
    std::string declarator = "(" + name + ")";
    for (const std::uint64_t extent : extentsOf(*array)) declarator += fmt::format("[{}]", extent);
    return declareQualified(array->getBaseType(), declarator);
  }
  // A typedef may be private to a class, but it is the only name of an unnamed struct.
  const bool isNeeded = hasTag(type, dwarf::DW_TAG_typedef) &&
                        (!llvm::isa_and_nonnull<DICompositeType>(type->getScope()));
  if (isAlias(type) && !isNeeded) {
    const bool isShown = hasTag(type, dwarf::DW_TAG_const_type) && !isPointerOrReference(type);
    return (isShown ? "const " : "") + declareQualified(baseOf(type), name);
  }
  if (!isNeeded && isPointerOrReference(type)) {
    const bool isPointer = hasTag(type, dwarf::DW_TAG_pointer_type);
    return declareQualified(baseOf(type), attach(isPointer ? "*" : "&", name));
  }
  std::string qualified = type != nullptr ? type->getName().str() : "void";
  for (const llvm::DIScope* scope = type != nullptr ? type->getScope() : nullptr;
       llvm::isa_and_nonnull<llvm::DINamespace, DICompositeType>(scope);
       scope = scope->getScope()) {
    if (!scope->getName().empty()) qualified.insert(0, scope->getName().str() + "::");
  }
  return attach(qualified, name);
}

}  // namespace clprove::frontend
