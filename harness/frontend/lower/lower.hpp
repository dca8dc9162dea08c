#pragma once

#include "frontend/lower/symbols.hpp"
#include "ir/graph.hpp"

namespace llvm {
class Function;
}

namespace clprove::frontend {

/// Translates a function with every call inlined. `dividesByZero` says that Clang warned of a
/// constant zero divisor, which explains the poison that it leaves when both sides are constant.
///
/// Throws BuildError for recursion, and GaveUp past a limit or for a parameter of a type that has
/// no lowering.
ir::Graph lower(const llvm::Function& function, const Symbols& symbols, bool dividesByZero);

}  // namespace clprove::frontend
