#pragma once

namespace llvm {
class Function;
}

namespace clprove::frontend {

class Symbols;

/// Throws BuildError if the function reaches a recursive call, and GaveUp if inlining its calls
/// would pass a limit. Takes time in proportion to the source, not to the inlined code.
void requireInlinable(const llvm::Function& function, const Symbols& symbols);

}  // namespace clprove::frontend
