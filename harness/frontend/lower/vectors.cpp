// Clang spells an access to some lanes of a vector as an access to all of them. Taken literally,
// that would invent races between lanes, so the patterns are recognised here.

#include <llvm/IR/Constants.h>

#include <numeric>

#include <llvm/IR/InstIterator.h>
#include "frontend/lower/frame.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

using ir::Reg;

namespace {

unsigned laneCount(const llvm::Value& vector) {
  return llvm::cast<llvm::FixedVectorType>(vector.getType())->getNumElements();
}

std::optional<unsigned> constantLane(const llvm::Value& index, unsigned lanes) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(&index);
  if (constant == nullptr || constant->getValue().uge(lanes)) return std::nullopt;
  return constant->getZExtValue();
}

/// Whether the instruction writes at most variables of its own function that no pointer names.
bool keepsToItself(const llvm::Instruction& instruction, unsigned depth = 0) {
  constexpr unsigned kDeepestCall = 8;
  if (!instruction.mayHaveSideEffects() || instruction.isLifetimeStartOrEnd()) return true;
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(store->getPointerOperand());
    const bool isScalar = variable != nullptr && !variable->getAllocatedType()->isVectorTy() &&
                          !variable->getAllocatedType()->isAggregateType();
    return variable != nullptr && (depth != 0 || isScalar);
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isDeclaration() || depth == kDeepestCall) return false;
  return llvm::all_of(llvm::instructions(*callee), [&](const llvm::Instruction& inner) {
    return keepsToItself(inner, depth + 1);
  });
}

/// Whether a vector is the same at both instructions. The code of an expression is contiguous, even
/// if it branches.
bool isUndisturbed(const llvm::Instruction& from, const llvm::Instruction& to) {
  for (const llvm::Instruction* at = &from; at != &to;) {
    if (at != &from && !keepsToItself(*at)) return false;
    const llvm::BasicBlock* next = at->getParent()->getNextNode();
    if (at->isTerminator() && next == nullptr) return false;
    at = at->isTerminator() ? &next->front() : at->getNextNode();
  }
  return true;
}

/// Whether the load serves only one lane whose index is computed after it.
bool isDeferred(const llvm::LoadInst& load) {
  const auto* extract =
      load.hasOneUse() ? llvm::dyn_cast<llvm::ExtractElementInst>(load.user_back()) : nullptr;
  return extract != nullptr && !constantLane(*extract->getIndexOperand(), laneCount(load)) &&
         isUndisturbed(load, *extract);
}

std::vector<bool> lanesRead(const llvm::LoadInst& load) {
  const unsigned lanes = laneCount(load);
  std::vector<bool> read(lanes);
  for (const llvm::Use& use : load.uses()) {
    const auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(use.getUser());
    const auto lane =
        extract != nullptr ? constantLane(*extract->getIndexOperand(), lanes) : std::nullopt;
    if (lane) {
      read[*lane] = true;
    } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(use.getUser())) {
      for (const int pick : shuffle->getShuffleMask()) {
        if (pick >= 0 && pick / lanes == use.getOperandNo()) read[pick % lanes] = true;
      }
    } else {
      read.assign(lanes, true);
    }
  }
  return read;
}

/// What is known of the alignment of a lane, given the vector's.
std::uint32_t laneAlignment(llvm::Align vector, std::uint64_t offset) {
  return static_cast<std::uint32_t>(std::gcd(vector.value(), offset));
}

}  // namespace

/// Whether the value is the middle of `store(replace some lanes(load(p)), p)`, with p in memory.
bool Frame::isLaneUpdate(const llvm::Value& value) const {
  const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&value);
  if (!llvm::isa<llvm::InsertElementInst>(value) && shuffle == nullptr) return false;
  if (shuffle != nullptr && llvm::isa<llvm::UndefValue>(shuffle->getOperand(1))) return false;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(llvm::cast<llvm::User>(value).getOperand(0));
  const auto* store =
      value.hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(value.user_back()) : nullptr;
  if (load == nullptr || store == nullptr || !load->hasOneUse() ||
      load->getType() != value.getType() ||
      load->getPointerOperand() != store->getPointerOperand() ||
      body_.slot(*load->getPointerOperand()).inRegisters || !isUndisturbed(*load, *store)) {
    return false;
  }
  const int lanes = static_cast<int>(laneCount(value));
  for (int lane = 0; shuffle != nullptr && lane < lanes; ++lane) {
    if (shuffle->getMaskValue(lane) != lane && shuffle->getMaskValue(lane) < lanes) return false;
  }
  return true;
}

/// For a load or store that may leave out the first lane, which alone carries the alignment of the
/// vector: that lane is accessed too, but only where doing so is a fault.
void Frame::checkAlignment(const llvm::Instruction& access, Pointer vector, term::Type lane) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
  const auto alignment = static_cast<std::uint32_t>(
      (load != nullptr ? load->getAlign() : llvm::cast<llvm::StoreInst>(access).getAlign())
          .value());
  const auto known = builder_.graph.valueOf(vector.offset);
  if (alignment <= lane.bytes() || (known && *known % alignment == 0)) return;
  const Reg excess = builder_.compute(
      term::Op::And, term::kI64, {vector.offset, builder_.constant(term::kI64, alignment - 1)});
  builder_.beginIf(
      builder_.compute(term::Op::Ne, term::kBool, {excess, builder_.constant(term::kI64, 0)}), 0);
  if (load != nullptr) {
    builder_.load(vector, lane, alignment);
  } else {
    builder_.store(vector, builder_.produce(ir::Opcode::Arbitrary, lane, {}), alignment);
  }
  builder_.endIf();
}

Reg Frame::checkedLane(const llvm::Value& index, std::size_t lanes) {
  if (isWide(*index.getType())) throw Unhandled{"choosing a lane by a 'long long'"};
  const Reg lane = valueOf(index).at(0);
  builder_.within(lane, lanes);
  return lane;
}

Lanes Frame::lowerExtract(const llvm::ExtractElementInst& extract) {
  const llvm::Value& vector = *extract.getVectorOperand();
  const term::Type type = shapeOf(*extract.getType()).front();
  if (const auto lane = constantLane(*extract.getIndexOperand(), laneCount(vector))) {
    return {partialValueOf(vector)[*lane]};
  }
  const Reg index = checkedLane(*extract.getIndexOperand(), laneCount(vector));
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&vector);
  if (load != nullptr && !body_.slot(*load->getPointerOperand()).inRegisters && isDeferred(*load)) {
    const Pointer base = pointerOf(*load->getPointerOperand());
    checkAlignment(*load, base, type);
    const Pointer lane = builder_.index(base, index, type.bytes());
    return {builder_.load(lane, type, laneAlignment(load->getAlign(), type.bytes()))};
  }
  const Lanes lanes = valueOf(vector);
  Reg result = lanes[0];
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
    const Reg number = builder_.constant(builder_.graph.typeOf(index), lane);
    const Reg isChosen = builder_.compute(term::Op::Eq, term::kBool, {index, number});
    result = builder_.compute(term::Op::Ite, type, {isChosen, lanes[lane], result});
  }
  const Reg count = builder_.constant(builder_.graph.typeOf(index), lanes.size());
  const Reg isOutside = builder_.compute(term::Op::Ule, term::kBool, {count, index});
  return {builder_.produce(ir::Opcode::Subscripted, type, {result, isOutside})};
}

Lanes Frame::lowerInsert(const llvm::InsertElementInst& insert) {
  if (isLaneUpdate(insert)) return {};
  Lanes lanes = partialValueOf(*insert.getOperand(0));
  const Reg value = valueOf(*insert.getOperand(1)).at(0);
  if (const auto lane = constantLane(*insert.getOperand(2), lanes.size())) {
    lanes[*lane] = value;
    return lanes;
  }
  const Reg index = checkedLane(*insert.getOperand(2), lanes.size());
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const Reg number = builder_.constant(builder_.graph.typeOf(index), lane);
    const Reg isChosen = builder_.compute(term::Op::Eq, term::kBool, {index, number});
    lanes[lane] = builder_.compute(term::Op::Ite, builder_.graph.typeOf(value),
                                   {isChosen, value, lanes[lane]});
  }
  return lanes;
}

Lanes Frame::lowerShuffle(const llvm::ShuffleVectorInst& shuffle) {
  if (isLaneUpdate(shuffle)) return {};
  const unsigned count = laneCount(*shuffle.getOperand(0));
  const term::Type type = shapeOf(*shuffle.getType()).front();
  std::array<Lanes, 2> sources;
  Lanes result;
  for (const int pick : shuffle.getShuffleMask()) {
    if (pick < 0) {
      result.push_back(undefinedLane(type));
      continue;
    }
    Lanes& source = sources.at(pick / count);
    if (source.empty()) source = partialValueOf(*shuffle.getOperand(pick / count));
    result.push_back(source[pick % count]);
  }
  return result;
}

/// Lanes that no user looks at are kNoReg.
Lanes Frame::loadVector(const llvm::LoadInst& load) {
  const term::Type type = shapeOf(*load.getType()).front();
  Lanes lanes(laneCount(load), ir::kNoReg);
  if (isDeferred(load) || (load.hasOneUse() && load.user_back()->getOperand(0) == &load &&
                           isLaneUpdate(*load.user_back()))) {
    return lanes;
  }
  const Pointer base = pointerOf(*load.getPointerOperand());
  const std::vector<bool> read = lanesRead(load);
  if (!read[0]) checkAlignment(load, base, type);
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (!read[lane]) continue;
    const std::uint64_t offset = lane * type.bytes();
    lanes[lane] =
        builder_.load(builder_.advance(base, offset), type, laneAlignment(load.getAlign(), offset));
  }
  return lanes;
}

void Frame::storeVector(const llvm::StoreInst& store) {
  const llvm::Value& value = *store.getValueOperand();
  const Pointer base = pointerOf(*store.getPointerOperand());
  const unsigned count = laneCount(value);
  const term::Type type = shapeOf(*value.getType()).front();
  const unsigned bytes = type.bytes();
  Lanes lanes(count, ir::kNoReg);
  if (!isLaneUpdate(value)) {
    lanes = valueOf(value);
  } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&value)) {
    const Lanes source = partialValueOf(*shuffle->getOperand(1));
    for (unsigned lane = 0; lane < count; ++lane) {
      const unsigned pick = shuffle->getMaskValue(lane);
      if (pick >= count) lanes[lane] = source[pick - count];
    }
  } else {
    const auto& insert = llvm::cast<llvm::InsertElementInst>(value);
    const Reg element = valueOf(*insert.getOperand(1)).at(0);
    if (const auto lane = constantLane(*insert.getOperand(2), count)) {
      lanes[*lane] = element;
    } else {
      const Pointer to = builder_.index(base, checkedLane(*insert.getOperand(2), count), bytes);
      builder_.store(to, element, laneAlignment(store.getAlign(), bytes));
    }
  }
  if (lanes[0] == ir::kNoReg) checkAlignment(store, base, type);
  for (unsigned lane = 0; lane < count; ++lane) {
    if (lanes[lane] == ir::kNoReg) continue;
    builder_.store(builder_.advance(base, lane * bytes), lanes[lane],
                   laneAlignment(store.getAlign(), lane * bytes));
  }
}

}  // namespace clprove::frontend
