#pragma once

#include <map>
#include <string>

namespace llvm {
class Function;
class GlobalObject;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace clprove::frontend {

/// Links translation units: finds the definition behind a declaration, in whichever unit it is.
class Symbols {
 public:
  /// The module must outlive this. Of two definitions of a name, the first counts.
  void add(const llvm::Module& module);

  /// The declaration itself, if nothing defines it.
  [[nodiscard]] const llvm::Function& resolve(const llvm::Function& function) const;
  [[nodiscard]] const llvm::GlobalVariable& resolve(const llvm::GlobalVariable& variable) const;

 private:
  template <typename Symbol>
  const Symbol& find(const Symbol& symbol) const;

  std::map<std::string, const llvm::GlobalObject*> definitions_;
};

}  // namespace clprove::frontend
