#include "frontend/lower/symbols.hpp"

#include <llvm/IR/Module.h>

namespace clprove::frontend {

void Symbols::add(const llvm::Module& module) {
  for (const llvm::GlobalObject& symbol : module.global_objects()) {
    if (!symbol.isDeclaration() && !symbol.hasLocalLinkage()) {
      definitions_.try_emplace(symbol.getName().str(), &symbol);
    }
  }
}

template <typename Symbol>
const Symbol& Symbols::find(const Symbol& symbol) const {
  if (!symbol.isDeclaration()) return symbol;
  const auto found = definitions_.find(symbol.getName().str());
  const Symbol* definition =
      found != definitions_.end() ? llvm::dyn_cast<Symbol>(found->second) : nullptr;
  return definition != nullptr ? *definition : symbol;
}

const llvm::Function& Symbols::resolve(const llvm::Function& function) const {
  return find(function);
}

const llvm::GlobalVariable& Symbols::resolve(const llvm::GlobalVariable& variable) const {
  return find(variable);
}

}  // namespace clprove::frontend
