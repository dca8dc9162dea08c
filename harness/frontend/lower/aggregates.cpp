// The part of Frame that lowers structs and arrays as values, which is how CUDA returns them.
#include "frontend/lower/frame.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

namespace {

std::uint64_t offsetOfPart(const llvm::DataLayout& layout, llvm::Type& aggregate, unsigned index) {
  auto* record = llvm::dyn_cast<llvm::StructType>(&aggregate);
  if (record != nullptr) return layout.getStructLayout(record)->getElementOffset(index);
  return index * std::uint64_t{layout.getTypeAllocSize(&partOf(aggregate, index))};
}

/// The first of the lanes that the indices choose.
std::ptrdiff_t firstLane(const llvm::Type* type, llvm::ArrayRef<unsigned> indices) {
  std::ptrdiff_t lane = 0;
  for (const unsigned index : indices) {
    for (unsigned before = 0; before < index; ++before)
      lane += std::ssize(shapeOf(partOf(*type, before)));
    type = &partOf(*type, index);
  }
  return lane;
}

}  // namespace

Lanes Frame::loadParts(Pointer from, llvm::Type& type, llvm::Align alignment) {
  Lanes lanes;
  if (!type.isAggregateType()) {
    if (isPointer(type)) return pointerAt(builder_.load(from, term::kI64, alignment.value()), type);
    for (const term::Type lane : shapeOf(type)) {
      const std::uint64_t at = lanes.size() * lane.bytes();
      lanes.push_back(
          builder_.load(builder_.advance(from, at), lane, at == 0 ? alignment.value() : 1));
    }
    return lanes;
  }
  for (unsigned index = 0; index < partsOf(type); ++index) {
    const std::uint64_t at = offsetOfPart(context_.dataLayout, type, index);
    const Lanes part =
        loadParts(builder_.advance(from, at), partOf(type, index), commonAlignment(alignment, at));
    lanes.insert(lanes.end(), part.begin(), part.end());
  }
  return lanes;
}

void Frame::storeParts(Pointer to, llvm::Type& type, llvm::Align alignment,
                       std::span<const ir::Reg> lanes) {
  if (isPointer(type))
    return builder_.store(to, builder_.addressOf({lanes[0], lanes[1]}), alignment.value());
  if (!type.isAggregateType()) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      const std::uint64_t at = lane * builder_.graph.typeOf(lanes[lane]).bytes();
      builder_.store(builder_.advance(to, at), lanes[lane], at == 0 ? alignment.value() : 1);
    }
    return;
  }
  for (unsigned index = 0; index < partsOf(type); ++index) {
    const std::uint64_t at = offsetOfPart(context_.dataLayout, type, index);
    const std::size_t count = shapeOf(partOf(type, index)).size();
    storeParts(builder_.advance(to, at), partOf(type, index), commonAlignment(alignment, at),
               lanes.first(count));
    lanes = lanes.subspan(count);
  }
}

Lanes Frame::extractPart(const llvm::ExtractValueInst& extract) {
  const llvm::Value& whole = *extract.getAggregateOperand();
  const Lanes lanes = valueOf(whole);
  const auto first = lanes.begin() + firstLane(whole.getType(), extract.getIndices());
  return {first, first + std::ssize(shapeOf(*extract.getType()))};
}

Lanes Frame::insertPart(const llvm::InsertValueInst& insert) {
  Lanes lanes = partialValueOf(*insert.getAggregateOperand());
  const Lanes part = valueOf(*insert.getInsertedValueOperand());
  std::copy(part.begin(), part.end(),
            lanes.begin() + firstLane(insert.getType(), insert.getIndices()));
  return lanes;
}

}  // namespace clprove::frontend
