#pragma once

#include "frontend/lower/dialect.hpp"
#include "frontend/lower/symbols.hpp"
#include "ir/graph.hpp"

namespace llvm {
class Function;
}

namespace clprove::frontend {

/// Translates a function with every call inlined, and gives it this name.
///
/// Throws BuildError for recursion, and GaveUp past a limit or for a parameter of a type that has
/// no lowering.
ir::Graph lower(const llvm::Function& function, const std::string& name, const Symbols& symbols,
                const Surroundings& surroundings);

}  // namespace clprove::frontend
