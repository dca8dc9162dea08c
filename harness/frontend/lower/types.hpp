#pragma once

#include <cstdint>
#include <vector>

#include "term/type.hpp"

namespace llvm {
class Type;
}

namespace clprove::frontend {

/// LLVM 15 spells these as pointers to named structs, and later versions as target types.
enum class Handle : std::uint8_t { None, Image, Sampler, Event };

Handle handleOf(const llvm::Type& type);

/// Whether values of the type are an object and an offset.
bool isPointer(const llvm::Type& type);

/// Whether the type is a private or a generic pointer.
bool mayPointToPrivate(const llvm::Type& type);

/// Whether the type is an integer of 128 bits; see wide.hpp.
bool isWide(const llvm::Type& type);

/// Of a struct or an array.
std::uint64_t partsOf(const llvm::Type& aggregate);
llvm::Type& partOf(const llvm::Type& aggregate, std::uint64_t index);

/// The types of the registers of a value, as builtins::Lanes lists them, and those of a struct's or
/// an array's parts in turn; empty for void and for a type that has no lowering.
std::vector<term::Type> tryShapeOf(const llvm::Type& type);

/// Throws Unhandled instead of giving an empty shape.
std::vector<term::Type> shapeOf(const llvm::Type& type);

}  // namespace clprove::frontend
