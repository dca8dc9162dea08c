#pragma once

#include <string>

#include "ir/function.hpp"

namespace llvm {
class DILocation;
class DIScope;
class DIType;
class DIVariable;
}  // namespace llvm

/// What LLVM's types forget and its debug information keeps: names, signedness and places.
/// A null DIType is void.
namespace clprove::frontend {

SourceLocation locationOf(const llvm::DIScope* scope, unsigned line, unsigned column = 0);
SourceLocation locationOf(const llvm::DILocation& location);

/// Throws GaveUp for a type with too many fields.
term::Layout layoutOf(const llvm::DIType* type);

/// Sets the variable, element and dimensions of an object that holds a declared variable.
void describeObject(ir::Object& object, const llvm::DIVariable& variable, unsigned column);

/// What a pointer type points to.
const llvm::DIType* pointeeOf(const llvm::DIType* type);
bool isConst(const llvm::DIType* type);

/// Source text that declares `name` with this type.
std::string declare(const llvm::DIType* type, const std::string& name);

}  // namespace clprove::frontend
