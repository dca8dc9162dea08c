#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

#include <map>
#include <set>
#include <span>
#include <vector>

#include "frontend/lower/body.hpp"
#include "frontend/lower/builder.hpp"
#include "frontend/lower/globals.hpp"
#include "frontend/lower/symbols.hpp"

namespace llvm {
class IntrinsicInst;
}

namespace clprove::frontend {

/// What all the inlined calls of one entry point share.
struct Context {
  Builder& builder;
  Globals& globals;
  const Symbols& symbols;
  const llvm::DataLayout& dataLayout;
  const Dialect& dialect;
  const Surroundings& surroundings;
  std::map<const llvm::Function*, Body> bodies;
  std::vector<Call> calls;                               ///< Innermost first.
  std::set<ir::Reg> loadedPointers;                      ///< For expirePointers.
  std::vector<std::pair<Pointer, ir::Reg>> allocations;  ///< With whether each is in use.
  /// For CUDA: a flag that is set once a pointer has been copied out of a buffer.
  ir::Reg hasForeignPointers = ir::kNoReg;
};

/// Lowers one call of a function that the program defines, at the builder's current place.
class Frame {
 public:
  Frame(Context& context, const llvm::Function& function);

  /// Returns the result, and leaves the builder in the block that follows the call.
  Lanes run(const std::vector<Lanes>& arguments);

  /// A private object for the variable, or the temporary, at an alloca or parameter.
  Pointer allocate(const llvm::Value& address, llvm::Type& type, std::uint64_t alignment);

 private:
  // frame.cpp
  void lowerBlock(const llvm::BasicBlock& block);
  void lowerInstruction(const llvm::Instruction& instruction);
  void lowerTerminator(const llvm::Instruction& instruction);
  void lowerSwitch(const llvm::SwitchInst& instruction);
  ir::BlockId edge(const llvm::BasicBlock& from, const llvm::BasicBlock& to);
  void locate(const llvm::DILocation* location);
  Lanes giveUpOn(const llvm::Type& type, const std::string& message);

  // calls.cpp
  Lanes lowerCall(const llvm::CallInst& call);
  std::optional<Lanes> lowerIntrinsic(const llvm::IntrinsicInst& call);
  Lanes inlineCall(const llvm::CallInst& call, const llvm::Function& callee);
  Lanes callBuiltin(const llvm::CallInst& call, const llvm::Function& callee);

  // values.cpp
  Lanes valueOf(const llvm::Value& value);
  Pointer pointerOf(const llvm::Value& value) { return Pointer::of(valueOf(value)); }
  /// For an operand of which some lanes are only placeholders.
  Lanes partialValueOf(const llvm::Value& value);
  Lanes lowerConstant(const llvm::Constant& constant, bool isPartial);
  ir::Reg undefinedLane(term::Type type);
  Lanes lowerOperation(const llvm::Instruction& instruction);
  Lanes lowerArithmetic(const llvm::Instruction& instruction);
  void requireShiftCount(ir::Reg count, unsigned bits);
  Lanes lowerCast(const llvm::CastInst& cast);
  Lanes lowerComparison(const llvm::CmpInst& comparison);
  Lanes lowerSelect(const llvm::SelectInst& select);
  Lanes lowerAddress(const llvm::GetElementPtrInst& address);

  // vectors.cpp
  Lanes lowerExtract(const llvm::ExtractElementInst& extract);
  Lanes lowerInsert(const llvm::InsertElementInst& insert);
  Lanes lowerShuffle(const llvm::ShuffleVectorInst& shuffle);
  Lanes loadVector(const llvm::LoadInst& load);
  void storeVector(const llvm::StoreInst& store);
  void checkAlignment(const llvm::Instruction& access, Pointer vector, term::Type lane);
  ir::Reg checkedLane(const llvm::Value& index, std::size_t lanes);
  [[nodiscard]] bool isLaneUpdate(const llvm::Value& value) const;

  // aggregates.cpp
  Lanes loadParts(Pointer from, llvm::Type& type, llvm::Align alignment);
  void storeParts(Pointer to, llvm::Type& type, llvm::Align alignment,
                  std::span<const ir::Reg> lanes);
  Lanes extractPart(const llvm::ExtractValueInst& extract);
  Lanes insertPart(const llvm::InsertValueInst& insert);

  // heap.cpp
  Pointer allocateAtRunTime(llvm::Type& element, ir::Reg bytes);
  std::optional<Lanes> lowerHeapCall(const llvm::CallInst& call, std::string_view symbol);

  // memory.cpp
  void declareSlot(const llvm::AllocaInst& alloca);
  void forget(const llvm::Value& address);
  [[nodiscard]] ir::Variable variableAt(const llvm::Value& address) const;
  Lanes pointerAt(ir::Reg address, const llvm::Type& type);
  Lanes lowerLoad(const llvm::LoadInst& load);
  void lowerStore(const llvm::StoreInst& store);
  struct Transfer {
    Pointer to;
    std::optional<Pointer> from;
    ir::Reg byte = ir::kNoReg;  ///< What to fill with, if there is no source.
    ir::Reg bytes = ir::kNoReg;
    llvm::Align alignment;
    bool mayOverlap = false;
  };
  void beginIfOutside(Pointer pointer);
  void noteCopy(const llvm::Value& source, const llvm::Type& type);
  void requireDisjoint(Pointer to, Pointer from, ir::Reg bytes, bool maySelfAssign);
  void transferInLoop(const Transfer& transfer);
  void lowerBlockTransfer(const llvm::IntrinsicInst& call);
  void checkSubscripts(const llvm::Instruction& access, const llvm::Value& pointer);
  void locateAccess(const llvm::Instruction& access, const llvm::Value& pointer);

  Context& context_;
  Builder& builder_;
  const llvm::Function& function_;
  const Body& body_;
  bool isOfLibrary_;

  /// No later instruction of this call writes these registers, but for a phi's own.
  llvm::DenseMap<const llvm::Value*, Lanes> values_;
  struct RegisterSlot {
    Lanes lanes;
    std::uint32_t variable = 0;
  };
  llvm::DenseMap<const llvm::Value*, RegisterSlot> registerSlots_;
  llvm::DenseMap<const llvm::BasicBlock*, ir::BlockId> blocks_;
  llvm::DenseMap<const llvm::DILocation*, std::uint32_t> sites_;
  std::vector<Builder::OpenLoop> loops_;  ///< One for each of the body's.
  std::vector<Pointer> objects_;          ///< Those that end with this call.
  Lanes result_;
  ir::BlockId exit_ = 0;
};

}  // namespace clprove::frontend
