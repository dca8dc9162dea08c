#include "frontend/lower/types.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/Support/raw_ostream.h>

#include "frontend/limits.hpp"
#include "frontend/lower/builder.hpp"

namespace clprove::frontend {

Handle handleOf(const llvm::Type& type) {
#if LLVM_VERSION_MAJOR < 17
  if (!type.isPointerTy()) return Handle::None;
  const auto* pointee = llvm::dyn_cast<llvm::StructType>(type.getNonOpaquePointerElementType());
  if (pointee == nullptr || !pointee->hasName()) return Handle::None;
  const std::string_view name = pointee->getName();
#else
  if (!type.isTargetExtTy()) return Handle::None;
  const std::string_view name = type.getTargetExtName();
#endif
  if (name.starts_with("opencl.image") || name == "spirv.Image") return Handle::Image;
  if (name == "opencl.sampler_t" || name == "spirv.Sampler") return Handle::Sampler;
  if (name == "opencl.event_t" || name == "spirv.Event") return Handle::Event;
  return Handle::None;
}

bool isPointer(const llvm::Type& type) {
  return type.isPointerTy() && handleOf(type) == Handle::None;
}

bool mayPointToPrivate(const llvm::Type& type) {
  // No dialect has private memory in the spaces from 1 to 3.
  return isPointer(type) &&
         (type.getPointerAddressSpace() == 0 || type.getPointerAddressSpace() > 3);
}

bool isWide(const llvm::Type& type) { return type.isIntegerTy(128); }

std::uint64_t partsOf(const llvm::Type& aggregate) {
  return aggregate.isArrayTy() ? aggregate.getArrayNumElements() : aggregate.getStructNumElements();
}

llvm::Type& partOf(const llvm::Type& aggregate, std::uint64_t index) {
  return *aggregate.getContainedType(aggregate.isArrayTy() ? 0 : index);
}

std::vector<term::Type> tryShapeOf(const llvm::Type& type) {
  switch (handleOf(type)) {
    case Handle::Image: return {term::kI32, term::kI32, term::kI32, term::kI32};
    case Handle::Sampler: return {term::kI32};
    case Handle::Event: return {term::kI64};
    case Handle::None: break;
  }
  if (type.isPointerTy()) return {term::kI32, term::kI64};
  if (isWide(type)) return {term::kI64, term::kI64};
  if (type.isAggregateType()) {
    std::vector<term::Type> shape;
    for (std::uint64_t index = 0; index < partsOf(type); ++index) {
      const std::vector<term::Type> part = tryShapeOf(partOf(type, index));
      if (part.empty() || shape.size() > kMaxValueLanes) return {};
      shape.insert(shape.end(), part.begin(), part.end());
    }
    return shape;
  }

  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type);
  const std::size_t lanes = vector != nullptr ? vector->getNumElements() : 1;
  const llvm::Type& lane = *type.getScalarType();
  const unsigned bits = lane.getScalarSizeInBits();
  // Clang has no bfloat16 for a GPU, so our headers spell it as a vector of one half.
  if (vector != nullptr && lanes == 1 && lane.isHalfTy()) return {term::kBF16};
  if (lane.isHalfTy() || lane.isFloatTy() || lane.isDoubleTy()) {
    return std::vector(lanes, term::Type::floating(bits));
  }
  if (lane.isIntegerTy() && bits <= 64 && (bits == 1 || bits % 8 == 0)) {
    return std::vector(lanes, term::Type::integer(bits));
  }
  return {};
}

std::vector<term::Type> shapeOf(const llvm::Type& type) {
  std::vector<term::Type> shape = tryShapeOf(type);
  if (!shape.empty()) return shape;
  if (type.isIntegerTy()) {
    throw Unhandled{"an integer of " + std::to_string(type.getIntegerBitWidth()) + " bits"};
  }
  std::string message = "a value of the LLVM type ";
  llvm::raw_string_ostream stream(message);
  type.print(stream, false, true);
  throw Unhandled{stream.str()};
}

}  // namespace clprove::frontend
