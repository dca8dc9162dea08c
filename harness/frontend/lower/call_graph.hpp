#pragma once

#include <string_view>
#include <vector>

namespace llvm {
class CallInst;
class Function;
}  // namespace llvm

namespace clprove::frontend {

class Symbols;

/// Throws BuildError if the function reaches a recursive call that its language forbids, and GaveUp
/// for another or if inlining its calls would pass a limit. Takes time in proportion to the source,
/// not to the inlined code.
void requireInlinable(const llvm::Function& function, const Symbols& symbols);

/// The calls of this symbol in the function and in all that it calls, the nearest first.
std::vector<const llvm::CallInst*> callsOf(const llvm::Function& function, std::string_view symbol);

}  // namespace clprove::frontend
