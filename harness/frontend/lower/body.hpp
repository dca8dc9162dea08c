#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <cstdint>
#include <vector>

#include "support/source_location.hpp"

namespace llvm {
class DILocalVariable;
}

namespace clprove::frontend {

/// What lowering needs to know about the body of a function, however often it is inlined.
class Body {
 public:
  /// A local variable, a temporary, or a parameter that arrives in memory.
  struct Slot {
    const llvm::DILocalVariable* variable = nullptr;
    unsigned column = 0;
    bool inRegisters = false;  ///< It is only loaded and stored whole.
    bool isAlias = false;      ///< Also, its one store precedes every load.
    bool hasLifetime = false;  ///< A marker says where it becomes uninitialised.
  };

  /// A loop as the source has it, with the code that leaves it. Clang emits blocks in source
  /// order, so a loop is a range of them, from the target of a backward edge to the last source.
  struct Loop {
    const llvm::BasicBlock* header = nullptr;
    unsigned first = 0;
    unsigned last = 0;
    SourceLocation begin;  ///< Unknown for a loop made with `goto`.
    SourceLocation end;
  };

  explicit Body(const llvm::Function& function);

  /// The reachable blocks, each after those that dominate it.
  [[nodiscard]] const std::vector<const llvm::BasicBlock*>& blocks() const { return blocks_; }
  [[nodiscard]] Slot slot(const llvm::Value& address) const { return slots_.lookup(&address); }

  /// Outermost first.
  [[nodiscard]] const std::vector<Loop>& loops() const { return loops_; }
  [[nodiscard]] bool contains(const Loop& loop, const llvm::BasicBlock& block) const;
  [[nodiscard]] bool contains(const Loop& loop, const llvm::Instruction& instruction) const;

 private:
  void findSlots(const llvm::Function& function);
  void findLoops();

  std::vector<const llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
  llvm::DenseMap<const llvm::Value*, Slot> slots_;
  std::vector<Loop> loops_;
};

}  // namespace clprove::frontend
