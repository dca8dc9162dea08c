#include "frontend/lower/cast_alignments.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <algorithm>
#include <map>
#include <set>

namespace clprove::frontend {

#if LLVM_VERSION_MAJOR < 17
namespace {

/// What the type has unless it is packed.
std::uint64_t naturalAlignment(const llvm::DIType* type) {
  if (type == nullptr || type->isStaticMember()) return 1;
  std::uint64_t alignment = std::max(type->getAlignInBytes(), 1U);
  const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type);
  const auto* record = llvm::dyn_cast<llvm::DICompositeType>(type);
  const bool isAddress = derived != nullptr && derived->getSizeInBits() != 0 &&
                         derived->getTag() != llvm::dwarf::DW_TAG_member;
  if (derived != nullptr && !isAddress)
    return std::max(alignment, naturalAlignment(derived->getBaseType()));
  if (record == nullptr || record->isVector())
    return std::max(alignment, llvm::PowerOf2Ceil(type->getSizeInBits() / 8));
  for (const llvm::DINode* node : record->getElements())
    alignment = std::max(alignment, naturalAlignment(llvm::dyn_cast<llvm::DIDerivedType>(node)));
  return std::max(alignment, naturalAlignment(record->getBaseType()));
}

class AlignmentRestorer {
 public:
  explicit AlignmentRestorer(const llvm::Module& module) : layout_(module.getDataLayout()) {
    llvm::DebugInfoFinder finder;
    finder.processModule(module);
    // Clang retains the type of each cast.
    for (const llvm::DICompileUnit* unit : finder.compile_units()) {
      for (const llvm::DIScope* cast : unit->getRetainedTypes())
        addRecords(llvm::dyn_cast<llvm::DIType>(cast));
    }
    for (const llvm::DIGlobalVariableExpression* global : finder.global_variables())
      addRecords(global->getVariable()->getType());
    for (const llvm::DIType* type : finder.types()) {
      const auto* record = llvm::dyn_cast<llvm::DICompositeType>(type);
      if (record == nullptr || record->getName().empty()) continue;
      std::uint32_t& alignment =
          declared_[{record->getName().split('<').first, record->getSizeInBits() / 8}];
      alignment = std::max(alignment, record->getAlignInBytes());
      for (const llvm::DINode* node : record->getElements()) {
        const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
        if (member != nullptr && !member->isStaticMember())
          alignment = std::max(alignment, member->getAlignInBytes());
      }
    }
  }

  void restore(llvm::Instruction& access) const {
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&access)) return restoreCopy(*copy);
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
    // The storage of bit-fields is cast too.
    if (load != nullptr && !load->getName().startswith("bf."))
      load->setAlignment(std::max(load->getAlign(), ofCast(*load->getPointerOperand())));
    if (store != nullptr && !store->getValueOperand()->getName().startswith("bf."))
      store->setAlignment(std::max(store->getAlign(), ofCast(*store->getPointerOperand())));
  }

 private:
  void addRecords(const llvm::DIType* type) {
    if (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type))
      return addRecords(derived->getBaseType());
    const auto* record = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
    if (record == nullptr) return;
    if (record->getBaseType() != nullptr) return addRecords(record->getBaseType());
    if (!records_.insert(record).second) return;
    for (const llvm::DINode* node : record->getElements())
      addRecords(llvm::dyn_cast<llvm::DIDerivedType>(node));
  }

  static llvm::Type* pointee(const llvm::Value& pointer) {
    return pointer.getType()->getNonOpaquePointerElementType();
  }

  /// LLVM's types do not keep `alignas`, but have the names of those in the debug information.
  [[nodiscard]] llvm::Align ofType(llvm::Type* type) const {
    if (type->isArrayTy()) return ofType(type->getArrayElementType());
    llvm::Align alignment = type->isSized() ? layout_.getABITypeAlign(type) : llvm::Align();
    const auto* record = llvm::dyn_cast<llvm::StructType>(type);
    if (record == nullptr || !record->hasName() || !record->isSized()) return alignment;
    llvm::StringRef name = record->getName().split('.').second.split('.').first;
    name = name.substr(name.rfind(':') + 1);
    const auto known = declared_.find({name, layout_.getTypeAllocSize(type)});
    if (known != declared_.end() && known->second != 0)
      alignment = std::max(alignment, llvm::Align(known->second));
    for (llvm::Type* member : record->elements()) {
      if (!record->isPacked()) alignment = std::max(alignment, ofType(member));
    }
    return alignment;
  }

  /// What a cast promises of a pointer that is derived from it; 1 if it is not.
  [[nodiscard]] llvm::Align ofCast(const llvm::Value& pointer) const {
    if (llvm::isa<llvm::BitCastOperator>(pointer)) return ofType(pointee(pointer));
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&pointer))
      return ofCast(*cast->getPointerOperand());
    const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&pointer);
    if (step == nullptr) return {};
    llvm::MapVector<llvm::Value*, llvm::APInt> strides;
    llvm::APInt offset(64, 0);
    if (!step->collectOffset(layout_, 64, strides, offset)) return {};
    llvm::Align alignment =
        commonAlignment(ofCast(*step->getPointerOperand()), offset.getZExtValue());
    for (const auto& stride : strides)
      alignment = commonAlignment(alignment, stride.second.getZExtValue());
    return alignment;
  }

  /// Between two constant addresses only the size is left of the type, so all of that size count.
  void restoreConstantCopy(llvm::MemCpyInst& copy, std::uint64_t bytes) const {
    std::uint64_t least = bytes;
    std::uint64_t most = 1;
    for (const llvm::DICompositeType* record : records_) {
      if (record->getSizeInBits() != 8 * bytes) continue;
      least = std::min<std::uint64_t>(least, std::max(record->getAlignInBytes(), 1U));
      most = std::max(most, naturalAlignment(record));
    }
    const llvm::Align wanted = commonAlignment(llvm::Align(most), bytes);
    llvm::Align given = wanted;
    for (const llvm::Value* side : {copy.getRawDest(), copy.getRawSource()}) {
      llvm::APInt offset(64, 0);
      side->stripAndAccumulateConstantOffsets(layout_, offset, true);
      given = commonAlignment(given, offset.getZExtValue());
    }
    if (given == wanted || given.value() < least) {
      copy.setDestAlignment(std::max(wanted, copy.getDestAlign().valueOrOne()));
      copy.setSourceAlignment(std::max(wanted, copy.getSourceAlign().valueOrOne()));
      return;
    }
    const llvm::FunctionCallee giveUp = copy.getModule()->getOrInsertFunction(
        "__clprove_unsupported:a copy between fixed addresses that some types of its size are too "
        "aligned for",
        llvm::Type::getVoidTy(copy.getContext()));
    llvm::CallInst::Create(giveUp, "", &copy)->setDebugLoc(copy.getDebugLoc());
  }

  /// The copy of a struct has two sides of its type, but a constant address may have lost it.
  void restoreCopy(llvm::MemCpyInst& copy) const {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
    if (length == nullptr || length->isZero()) return;
    if (llvm::isa<llvm::Constant>(copy.getRawDest()) &&
        llvm::isa<llvm::Constant>(copy.getRawSource()))
      return restoreConstantCopy(copy, length->getZExtValue());
    const auto typeOf = [](const llvm::Value* side) {
      const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(side);
      return cast != nullptr ? pointee(*cast->getOperand(0)) : nullptr;
    };
    llvm::Type* to = typeOf(copy.getRawDest());
    llvm::Type* from = typeOf(copy.getRawSource());
    if (llvm::isa<llvm::Constant>(copy.getRawDest())) to = from;
    if (llvm::isa<llvm::Constant>(copy.getRawSource())) from = to;
    if (to == nullptr || to != from || !to->isStructTy() ||
        !length->equalsInt(layout_.getTypeAllocSize(to)))
      return;
    const auto raised = [&](const llvm::Value* side, llvm::MaybeAlign known) {
      const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(side);
      return std::max(known.valueOrOne(),
                      cast != nullptr ? ofCast(*cast->getOperand(0)) : ofType(to));
    };
    copy.setDestAlignment(raised(copy.getRawDest(), copy.getDestAlign()));
    copy.setSourceAlignment(raised(copy.getRawSource(), copy.getSourceAlign()));
  }

  const llvm::DataLayout& layout_;
  std::set<const llvm::DICompositeType*> records_;  ///< Those that a constant address can have.
  std::map<std::pair<llvm::StringRef, std::uint64_t>, std::uint32_t>
      declared_;  ///< By name and size.
};

}  // namespace

bool restoreCastAlignments(llvm::Module& module) {
  const AlignmentRestorer restorer(module);
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function))
      restorer.restore(instruction);
  }
  return true;
}

const llvm::Type* copiedType(const llvm::MemCpyInst& copy) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  for (const llvm::Value* side : {copy.getRawDest(), copy.getRawSource()}) {
    const auto* cast = llvm::dyn_cast<llvm::BitCastOperator>(side);
    if (cast == nullptr || length == nullptr) continue;
    llvm::Type* type = cast->getSrcTy()->getNonOpaquePointerElementType();
    if (type->isAggregateType() && type->isSized() &&
        length->equalsInt(copy.getModule()->getDataLayout().getTypeAllocSize(type)))
      return type;
  }
  return nullptr;
}
#else
const llvm::Type* copiedType(const llvm::MemCpyInst&) { return nullptr; }
bool restoreCastAlignments(llvm::Module&) { return false; }
#endif

}  // namespace clprove::frontend
