#include "frontend/lower/folded_subscripts.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <string_view>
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
  // A wider index is stored first, and passed by its address.
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&report.getParent()->front()))
    bits = llvm::dyn_cast<llvm::ConstantInt>(store->getValueOperand());
  if (bits == nullptr) return std::nullopt;
  const llvm::Value& data = *report.getArgOperand(0);
  const std::uint64_t format = fieldOf(fieldOf(data, 2), 1).getUniqueInteger().getZExtValue();
  const llvm::APInt index = bits->getValue().trunc(std::min(64U, 1U << (format / 2)));
  Subscript subscript{(format % 2 != 0 ? index.sext(64) : index.zext(64)).getSExtValue()};

  const llvm::Instruction* check = report.getParent()->getSinglePredecessor()->getTerminator();
  const auto* holds =
      llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::BranchInst>(check)->getCondition());
  subscript.failsCheck = holds != nullptr && holds->isZero();

  const auto& name = llvm::cast<llvm::ConstantDataArray>(fieldOf(fieldOf(data, 1), 2));
  for (llvm::StringRef rest = name.getAsString(); !rest.empty();) {
    rest = rest.split('[').second;
    if (!rest.consumeInteger(10, subscript.extent)) return subscript;
  }
  return std::nullopt;
}

bool isOfCheck(const llvm::Instruction& instruction) {
  return instruction.getMetadata("nosanitize") != nullptr;
}

bool isConstantAddress(const llvm::Value* value) {
  return llvm::isa<llvm::ConstantExpr>(value) || llvm::isa<llvm::GlobalVariable>(value);
}

/// Between a check and the use of its address there can only be the code of further subscripts.
/// An address that is folded on into a number has no user, so one on a later line does not count.
void noteOnUser(llvm::CallInst& report, const Subscript& subscript) {
  llvm::BasicBlock& checked = *report.getParent()->getSingleSuccessor();
  const auto lineOf = [](const llvm::Instruction& at) {
    return at.getDebugLoc() ? at.getDebugLoc().getLine() : 0;
  };
  llvm::Function& function = *checked.getParent();
  for (llvm::BasicBlock& block : llvm::make_range(checked.getIterator(), function.end())) {
    for (llvm::Instruction& user : block) {
      if (isOfCheck(user)) continue;
      if (llvm::none_of(user.operand_values(), isConstantAddress)) {
        // If the address is computed right away, it was not folded.
        if (llvm::isa<llvm::GetElementPtrInst>(user) && &user == &checked.front()) return;
        continue;
      }
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&user);
      if (store != nullptr && !isConstantAddress(store->getPointerOperand())) return;
      if (lineOf(user) > lineOf(report)) return;
      const auto number = [&](std::uint64_t value) {
        return llvm::ConstantAsMetadata::get(
            llvm::ConstantInt::get(llvm::Type::getInt64Ty(user.getContext()), value));
      };
      return user.setMetadata(
          kNote,
          llvm::MDNode::get(user.getContext(), {number(subscript.index), number(subscript.extent),
                                                number(subscript.failsCheck ? 1 : 0)}));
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

/// Tells whether an offset in a variable is where a subscript leads. It is not if more arithmetic
/// came after the check, as in `*(a + N - 1)`.
struct Origin {
  const llvm::DataLayout& layout;
  llvm::Type& variable;
  std::uint64_t offset;
  Subscript subscript;

  /// Whether the subscript may be that of an array within `part`.
  [[nodiscard]] bool isPossible(llvm::Type& part) const {
    // The type of a union, or of an initialiser that ends in zeros, hides its arrays.
    const auto* record = llvm::dyn_cast<llvm::StructType>(&part);
    if (record != nullptr && subscript.failsCheck &&
        (record->isLiteral() || std::string_view(record->getName()).starts_with("union."))) {
      return true;
    }
    if (part.isArrayTy() && part.getArrayNumElements() == subscript.extent) {
      const std::uint64_t stride = layout.getTypeAllocSize(part.getArrayElementType());
      if (isInFirstElement(part, offset - subscript.index * stride)) return true;
    }
    return part.isAggregateType() &&
           llvm::any_of(part.subtypes(), [&](llvm::Type* inner) { return isPossible(*inner); });
  }

  /// Whether that byte of the variable is in the first element of an array of this type.
  [[nodiscard]] bool isInFirstElement(const llvm::Type& array, std::uint64_t byte) const {
    llvm::Type* type = &variable;
    while (type->isAggregateType() && byte < layout.getTypeAllocSize(type)) {
      if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
        const unsigned field = layout.getStructLayout(record)->getElementContainingOffset(byte);
        byte -= layout.getStructLayout(record)->getElementOffset(field);
        type = record->getElementType(field);
        continue;
      }
      const std::uint64_t stride = layout.getTypeAllocSize(type->getArrayElementType());
      if (type == &array) return byte < stride;
      byte %= stride;
      type = type->getArrayElementType();
    }
    return false;
  }
};

}  // namespace

void absorbBoundsChecks(llvm::Module& module) {
  const llvm::Function* handler = module.getFunction(kHandler);
  std::vector<llvm::BasicBlock*> reports;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* report = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (report == nullptr || report->getCalledOperand() != handler || !isOfCheck(*report))
        continue;
      reports.push_back(report->getParent());
      const std::optional<Subscript> subscript = subscriptOf(*report);
      if (subscript && static_cast<std::uint64_t>(subscript->index) >= subscript->extent)
        noteOnUser(*report, *subscript);
    }
  }
  // In this order no instruction moves twice.
  for (llvm::BasicBlock* report : reports) removeCheck(*report);
}

std::optional<Subscript> foldedSubscript(const llvm::Instruction& user,
                                         const llvm::Value& address) {
  const llvm::MDNode* note =
      user.hasMetadataOtherThanDebugLoc() ? user.getMetadata(kNote) : nullptr;
  if (note == nullptr) return std::nullopt;
  const auto number = [&](unsigned at) {
    return llvm::mdconst::extract<llvm::ConstantInt>(note->getOperand(at));
  };
  const Subscript subscript{number(0)->getSExtValue(), number(1)->getZExtValue(),
                            number(2)->isOne()};
  const llvm::DataLayout& layout = user.getModule()->getDataLayout();
  llvm::APInt offset(64, 0);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(
      address.stripAndAccumulateConstantOffsets(layout, offset, true));
  if (global == nullptr || offset.uge(layout.getTypeAllocSize(global->getValueType())))
    return std::nullopt;
  const Origin origin{layout, *global->getValueType(), offset.getZExtValue(), subscript};
  return origin.isPossible(origin.variable) ? std::optional(subscript) : std::nullopt;
}

}  // namespace clprove::frontend
