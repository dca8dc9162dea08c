#include "frontend/lower/body.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

namespace {

bool isLifetimeMarker(const llvm::User* user) {
  if (llvm::isa<llvm::BitCastInst>(user)) return llvm::all_of(user->users(), isLifetimeMarker);
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
  return instruction != nullptr && instruction->isLifetimeStartOrEnd();
}

void classify(const llvm::AllocaInst& alloca, Body::Slot& slot) {
  const llvm::Type* type = alloca.getAllocatedType();
  std::vector<const llvm::Instruction*> loads;
  std::vector<const llvm::Instruction*> stores;
  slot.inRegisters =
      !alloca.isArrayAllocation() && !type->isAggregateType() && !tryShapeOf(*type).empty();
  for (const llvm::User* user : alloca.users()) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (load != nullptr && load->getType() == type) {
      loads.push_back(load);
    } else if (store != nullptr && store->getValueOperand() != &alloca &&
               store->getValueOperand()->getType() == type) {
      stores.push_back(store);
    } else if (isLifetimeMarker(user)) {
      slot.hasLifetime |= !user->user_empty() || !llvm::isa<llvm::BitCastInst>(user);
    } else {
      slot.inRegisters = false;
    }
  }
  slot.isAlias = slot.inRegisters && stores.size() == 1 && stores[0]->getParent()->isEntryBlock() &&
                 llvm::none_of(loads, [&](const llvm::Instruction* load) {
                   return load->getParent()->isEntryBlock() && load->comesBefore(stores[0]);
                 });
  // The end of a scope changes the pointers into it.
  if (slot.isAlias && mayPointToPrivate(*type))
    slot.isAlias = llvm::isa<llvm::Argument>(stores[0]->getOperand(0));
}

bool reaches(const llvm::BasicBlock* from, const llvm::BasicBlock* to) {
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> seen{from};
  std::vector<const llvm::BasicBlock*> queue{from};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    if (queue[at] == to) return true;
    for (const llvm::BasicBlock* next : llvm::successors(queue[at])) {
      if (seen.insert(next).second) queue.push_back(next);
    }
  }
  return false;
}

void readExtent(const llvm::Instruction& backEdge, Body::Loop& loop) {
  const llvm::MDNode* notes = backEdge.getMetadata(llvm::LLVMContext::MD_loop);
  if (notes == nullptr || notes->getNumOperands() < 3) return;
  const auto* begin = llvm::dyn_cast<llvm::DILocation>(notes->getOperand(1));
  const auto* end = llvm::dyn_cast<llvm::DILocation>(notes->getOperand(2));
  if (begin == nullptr || end == nullptr || begin->getFilename() != end->getFilename()) return;
  loop.begin = locationOf(*begin);
  loop.end = locationOf(*end);
}

}  // namespace

Body::Body(const llvm::Function& function) {
  const llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function);
  blocks_.assign(order.begin(), order.end());
  unsigned position = 0;
  for (const llvm::BasicBlock& block : function) positions_[&block] = position++;
  findSlots(function);
  findLoops();
}

void Body::findSlots(const llvm::Function& function) {
  for (const llvm::BasicBlock& block : function) {
    for (const llvm::Instruction& instruction : block) {
      if (const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        classify(*alloca, slots_[alloca]);
      } else if (const auto* note = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction)) {
        if (note->getAddress() == nullptr) continue;
        Slot& slot = slots_[note->getAddress()];
        slot.variable = note->getVariable();
        slot.column = note->getDebugLoc().getCol();
      }
    }
  }
}

void Body::findLoops() {
  std::map<unsigned, Loop> byHeader;
  for (const llvm::BasicBlock* block : blocks_) {
    const unsigned from = positions_.lookup(block);
    for (const llvm::BasicBlock* next : llvm::successors(block)) {
      const unsigned to = positions_.lookup(next);
      if (to > from || !reaches(next, block)) continue;
      Loop& loop = byHeader[to];
      loop.header = next;
      loop.first = to;
      loop.last = std::max(loop.last, from);
      readExtent(*block->getTerminator(), loop);
    }
  }
  for (auto& entry : byHeader) loops_.push_back(std::move(entry.second));
}

bool Body::contains(const Loop& loop, const llvm::BasicBlock& block) const {
  const unsigned position = positions_.lookup(&block);
  return loop.first <= position && position <= loop.last;
}

bool Body::contains(const Loop& loop, const llvm::Instruction& instruction) const {
  if (contains(loop, *instruction.getParent())) return true;
  // The end of a body that always leaves the loop comes after the last backward edge.
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (location == nullptr || positions_.lookup(instruction.getParent()) < loop.first ||
      location->getLine() < loop.begin.line || location->getLine() > loop.end.line) {
    return false;
  }
  const SourceLocation here = locationOf(*location);
  return loop.begin < here && here < loop.end;
}

}  // namespace clprove::frontend
