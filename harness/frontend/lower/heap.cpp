// The part of Frame that gives a reference on the host the memory that it allocates. Each place
// that does so has a private object, which is as large as any that a proof can fill.
#include <fmt/core.h>

#include "frontend/limits.hpp"
#include "frontend/lower/frame.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

using term::Op;

Pointer Frame::allocateAtRunTime(llvm::Type& element, ir::Reg bytes) {
  const std::uint64_t count =
      kMaxAllocatedBytes /
      std::max<std::uint64_t>(context_.dataLayout.getTypeAllocSize(&element), 1);
  ir::Object object =
      makeObject(context_.dataLayout, *llvm::ArrayType::get(&element, count), nullptr, 0);
  const SourceLocation where = builder_.graph.function.sites[builder_.site].location;
  object.variable = {fmt::format("the allocation of line {}", where.line), where};
  object.alignment = alignof(std::max_align_t);
  builder_.beginIf(
      builder_.compute(Op::Ult, term::kBool, {builder_.constant(term::kI64, object.size), bytes}),
      0);
  builder_.unsupported(fmt::format("allocating more than {} MiB", kMaxAllocatedBytes >> 20));
  builder_.endIf();
  builder_.assumption("host code stays within the memory that it allocates");
  const Pointer memory = builder_.newObject(std::move(object));
  builder_.reset(memory);
  return memory;
}

std::optional<Lanes> Frame::lowerHeapCall(const llvm::CallInst& call, std::string_view symbol) {
  if (!context_.dialect.isCuda || builder_.graph.function.isKernel) return std::nullopt;
  const ir::Reg no = builder_.constant(term::kBool, 0);
  if (symbol == "free" || symbol.starts_with("_ZdlPv") || symbol.starts_with("_ZdaPv")) {
    const Pointer freed = pointerOf(*call.getArgOperand(0));
    for (const auto& [memory, isInUse] : context_.allocations) {
      builder_.beginIf(
          builder_.produce(ir::Opcode::SameObject, term::kBool, {freed.object, memory.object}), 0);
      builder_.reset(memory);
      builder_.assign({isInUse}, {no});
      builder_.endIf();
    }
    return Lanes{};
  }
  if (symbol != "malloc" && symbol != "calloc" && symbol != "_Znwm" && symbol != "_Znam")
    return std::nullopt;

  llvm::Type* element = llvm::Type::getInt8Ty(call.getContext());
#if LLVM_VERSION_MAJOR < 17
  for (const llvm::User* user : call.users()) {
    if (llvm::isa<llvm::BitCastInst>(user) &&
        user->getType()->getNonOpaquePointerElementType()->isSized())
      element = user->getType()->getNonOpaquePointerElementType();
  }
#endif
  ir::Reg bytes = valueOf(*call.getArgOperand(0)).at(0);
  if (symbol == "calloc")
    bytes = builder_.compute(Op::Mul, term::kI64, {bytes, valueOf(*call.getArgOperand(1)).at(0)});
  const ir::Reg isInUse = context_.globals.newFlag();
  builder_.beginIf(isInUse, 0);
  builder_.unsupported("allocating here again before the last memory is freed");
  builder_.endIf();
  const Pointer memory = allocateAtRunTime(*element, bytes);
  builder_.assign({isInUse}, {builder_.constant(term::kBool, 1)});
  context_.allocations.emplace_back(memory, isInUse);
  if (symbol == "calloc")
    transferInLoop({.to = memory,
                    .byte = builder_.constant(term::kI8, 0),
                    .bytes = bytes,
                    .alignment = context_.dataLayout.getABITypeAlign(element)});
  return memory.lanes();
}

}  // namespace clprove::frontend
