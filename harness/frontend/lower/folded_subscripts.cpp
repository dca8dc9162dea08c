#include "frontend/lower/folded_subscripts.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace clprove::frontend {

namespace {

constexpr const char* kHandler = "__ubsan_handle_out_of_bounds";
constexpr const char* kNote = "clprove.subscript";

/// Field `index` of the struct that a constant points to.
const llvm::Constant& fieldOf(const llvm::Value& pointer, unsigned index) {
  const auto* global = llvm::cast<llvm::GlobalVariable>(pointer.stripPointerCasts());
  return *global->getInitializer()->getAggregateElement(index);
}

/// The handler is given {place, array type, index type} and the bits of the index. A type is
/// {kind, 2 * log2(bits) + isSigned, name}, and only the name of an array has its extent.
std::optional<Subscript> subscriptOf(const llvm::CallInst& report) {
  const auto* bits = llvm::dyn_cast<llvm::ConstantInt>(report.getArgOperand(1));
  if (bits == nullptr) return std::nullopt;
  const llvm::Value& data = *report.getArgOperand(0);
  const std::uint64_t format = fieldOf(fieldOf(data, 2), 1).getUniqueInteger().getZExtValue();
  const llvm::APInt index = bits->getValue().trunc(1U << (format / 2));
  Subscript subscript{(format % 2 != 0 ? index.sext(64) : index.zext(64)).getSExtValue()};

  const auto& name = llvm::cast<llvm::ConstantDataArray>(fieldOf(fieldOf(data, 1), 2));
  for (llvm::StringRef rest = name.getAsString(); !rest.empty();) {
    rest = rest.split('[').second;
    if (!rest.consumeInteger(10, subscript.extent)) return subscript;
  }
  return std::nullopt;
}

bool isConstantAddress(const llvm::Value* value) {
  return llvm::isa<llvm::ConstantExpr>(value) || llvm::isa<llvm::GlobalVariable>(value);
}

/// Between a check and the use of its address there can only be the code of further subscripts.
void noteOnUser(llvm::BasicBlock& checked, const Subscript& subscript) {
  llvm::Function& function = *checked.getParent();
  for (llvm::BasicBlock& block : llvm::make_range(checked.getIterator(), function.end())) {
    for (llvm::Instruction& user : block) {
      if (user.getMetadata("nosanitize") != nullptr) continue;
      if (llvm::none_of(user.operand_values(), isConstantAddress)) {
        // If the address is computed right away, it was not folded.
        if (llvm::isa<llvm::GetElementPtrInst>(user) && &user == &checked.front()) return;
        continue;
      }
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&user);
      if (store != nullptr && !isConstantAddress(store->getPointerOperand())) return;
      const auto number = [&](std::uint64_t value) {
        return llvm::ConstantAsMetadata::get(
            llvm::ConstantInt::get(llvm::Type::getInt64Ty(user.getContext()), value));
      };
      return user.setMetadata(
          kNote, llvm::MDNode::get(user.getContext(),
                                   {number(subscript.index), number(subscript.extent)}));
    }
  }
}

/// Undoes `before: branch to after or report; report: call the handler; after:`.
void removeCheck(llvm::BasicBlock& report) {
  llvm::BasicBlock& before = *report.getSinglePredecessor();
  llvm::BasicBlock& after = *report.getSingleSuccessor();
  before.getTerminator()->eraseFromParent();
  report.dropAllReferences();
  report.eraseFromParent();
  after.replaceSuccessorsPhiUsesWith(&before);
  while (!after.empty()) after.front().moveBefore(before, before.end());
  after.eraseFromParent();
}

}  // namespace

void absorbBoundsChecks(llvm::Module& module) {
  llvm::Function* handler = module.getFunction(kHandler);
  if (handler == nullptr) return;
  std::vector<llvm::BasicBlock*> reports;
  for (llvm::User* user : handler->users()) {
    auto* report = llvm::dyn_cast<llvm::CallInst>(user);
    // A program may call the handler too, like any function that it does not define.
    if (report == nullptr || report->getMetadata("nosanitize") == nullptr) continue;
    llvm::BasicBlock& block = *reports.emplace_back(report->getParent());
    const auto* check = llvm::cast<llvm::BranchInst>(block.getSinglePredecessor()->getTerminator());
    const auto* holds = llvm::dyn_cast<llvm::ConstantInt>(check->getCondition());
    if (holds == nullptr || holds->isOne()) continue;
    if (const auto subscript = subscriptOf(*report))
      noteOnUser(*block.getSingleSuccessor(), *subscript);
  }
  for (llvm::BasicBlock* report : reports) removeCheck(*report);
}

std::optional<Subscript> foldedSubscript(const llvm::Instruction& instruction) {
  if (!instruction.hasMetadataOtherThanDebugLoc()) return std::nullopt;
  const llvm::MDNode* note = instruction.getMetadata(kNote);
  if (note == nullptr) return std::nullopt;
  const auto number = [&](unsigned at) {
    return llvm::mdconst::extract<llvm::ConstantInt>(note->getOperand(at));
  };
  return Subscript{number(0)->getSExtValue(), number(1)->getZExtValue()};
}

}  // namespace clprove::frontend
