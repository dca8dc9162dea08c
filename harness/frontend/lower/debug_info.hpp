#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/function.hpp"

namespace llvm {
class DILocation;
class DIScope;
class DIType;
class DIVariable;
class Function;
}  // namespace llvm

/// What LLVM's types forget and its debug information keeps: names, signedness and places.
/// A null DIType is void.
namespace clprove::frontend {

SourceLocation locationOf(const llvm::DIScope* scope, unsigned line, unsigned column = 0);
SourceLocation locationOf(const llvm::DILocation& location);

/// As a report names it: `max`, `blockSum<128>`.
std::string nameOf(const llvm::Function& function);
/// With its namespaces and template arguments, and without its parameters.
std::string demangledName(std::string_view symbol);

struct PointerField {
  std::string path;
  std::uint32_t offset = 0;
  const llvm::DIType* pointee = nullptr;
};

/// With `pointers`, those are listed there and are no fields. Throws GaveUp for a type with too
/// many fields.
term::Layout layoutOf(const llvm::DIType* type, std::vector<PointerField>* pointers = nullptr);

/// Sets the variable, element and dimensions of an object that holds a declared variable.
void describeObject(ir::Object& object, const llvm::DIVariable& variable, unsigned column);

bool isPointerOrReference(const llvm::DIType* type);
/// What such a type points to.
const llvm::DIType* pointeeOf(const llvm::DIType* type);
bool isConst(const llvm::DIType* type);

/// Source text that declares `name` with this type.
std::string declare(const llvm::DIType* type, const std::string& name);
/// Likewise in C++, for any place in the file.
std::string declareQualified(const llvm::DIType* type, const std::string& name);

}  // namespace clprove::frontend
