#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "frontend/lower/builder.hpp"
#include "frontend/lower/dialect.hpp"
#include "frontend/lower/symbols.hpp"

namespace llvm {
class Constant;
class DataLayout;
class DIVariable;
class Function;
class GlobalVariable;
class Type;
}  // namespace llvm

namespace clprove::frontend {

/// The bits of each register of a scalar constant: of a number, or zeros for a null value.
std::optional<std::vector<std::uint64_t>> bitsOf(const llvm::Constant& constant);

/// A private object of the type, described by its variable if it has one. Throws GaveUp if it is
/// too large.
ir::Object makeObject(const llvm::DataLayout& layout, llvm::Type& type,
                      const llvm::DIVariable* variable, unsigned column);

/// Makes objects of the program-scope and `__local` variables, as they are first used.
class Globals {
 public:
  /// Code that must run before the function's goes to the `prologue` block, which stays open.
  Globals(Builder& builder, const Symbols& symbols, const llvm::Function& entry,
          const Surroundings& surroundings, ir::BlockId prologue);

  Pointer pointerTo(const llvm::GlobalVariable& declared);
  /// A register that is false at the start.
  ir::Reg newFlag();
  /// The private objects that stand for constants with addresses in them.
  [[nodiscard]] const std::set<std::uint64_t>& tables() const { return tables_; }

 private:
  /// A pointer within an initialiser.
  struct Link {
    std::uint64_t at = 0;
    const llvm::GlobalVariable* target = nullptr;
    std::int64_t offset = 0;
  };

  Pointer addParameter(ir::Parameter parameter, ir::Object object);
  Pointer dynamicShared(ir::Object array);
  Pointer hostVariable(const llvm::GlobalVariable& global, ir::Object object);
  void write(const llvm::Constant& value, std::uint64_t at, std::vector<std::uint8_t>& bytes,
             std::vector<Link>& links) const;

  Builder& builder_;
  const Symbols& symbols_;
  const llvm::DataLayout& layout_;
  const Dialect& dialect_;
  const Surroundings& surroundings_;
  ir::BlockId prologue_;
  std::map<const llvm::GlobalVariable*, Pointer> pointers_;
  std::set<std::uint64_t> tables_;
};

}  // namespace clprove::frontend
