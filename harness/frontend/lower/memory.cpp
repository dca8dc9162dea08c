#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>

#include "frontend/lower/cast_alignments.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/folded_subscripts.hpp"
#include "frontend/lower/frame.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

namespace {

/// The instruction from whose result a pointer is derived, within one expression.
const llvm::Value* derivedFrom(const llvm::Instruction& instruction) {
  const bool isStep = llvm::isa<llvm::GetElementPtrInst>(instruction) || instruction.isCast();
  return isStep ? instruction.getOperand(0) : nullptr;
}

/// With opaque pointers `a[0]` folds to `a`, so only the type tells a first row from the whole.
bool indexesWholeVariable(const llvm::GetElementPtrInst& step) {
  const llvm::Value* base = step.getPointerOperand();
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
  return global != nullptr ? global->getValueType() == step.getSourceElementType()
                           : llvm::isa<llvm::AllocaInst>(base);
}

void requirePlainAccess(const llvm::Instruction& access, const llvm::Type& type) {
  if (access.isAtomic()) throw Unhandled{"an atomic built-in of the compiler, not of the language"};
  if (handleOf(type) == Handle::Image) throw Unhandled{"an image that is kept in memory"};
}

bool holdsPointer(const llvm::Type* type) {
  return type->isPointerTy() ||
         (type->isAggregateType() && llvm::any_of(type->subtypes(), holdsPointer));
}

}  // namespace

ir::Variable Frame::variableAt(const llvm::Value& address) const {
  const Body::Slot slot = body_.slot(address);
  if (slot.variable != nullptr) {
    return {slot.variable->getName().str(),
            locationOf(slot.variable->getFile(), slot.variable->getLine(), slot.column)};
  }
  const llvm::DISubprogram* source = function_.getSubprogram();
  if (source == nullptr) return {"a temporary", {}};
  const bool isResult = &address == &function_ || address.getName() == "retval";
  return {isResult ? "the result of " + source->getName().str() : "a temporary",
          locationOf(source, source->getLine())};
}

Pointer Frame::allocate(const llvm::Value& address, llvm::Type& type, std::uint64_t alignment) {
  const Body::Slot slot = body_.slot(address);
  ir::Object object = makeObject(context_.dataLayout, type, slot.variable, slot.column);
  object.variable = variableAt(address);
  object.alignment = static_cast<std::uint32_t>(alignment);
  return objects_.emplace_back(builder_.newObject(std::move(object)));
}

void Frame::declareSlot(const llvm::AllocaInst& alloca) {
  if (alloca.isArrayAllocation() || !alloca.getParent()->isEntryBlock()) {
    throw Unhandled{"an array whose size is not constant"};
  }
  const Body::Slot slot = body_.slot(alloca);
  if (!slot.inRegisters) {
    values_[&alloca] =
        allocate(alloca, *alloca.getAllocatedType(), alloca.getAlign().value()).lanes();
  } else if (!slot.isAlias) {
    registerSlots_[&alloca] = {builder_.newRegisters(shapeOf(*alloca.getAllocatedType())),
                               builder_.newVariable(variableAt(alloca))};
  }
  // Registers must be written on every path, also on those that Clang's cleanups only seem to have.
  if (slot.inRegisters || !slot.hasLifetime) forget(alloca);
}

void Frame::forget(const llvm::Value& address) {
  const Body::Slot slot = body_.slot(address);
  if (!slot.inRegisters) return builder_.reset(pointerOf(address));
  if (slot.isAlias) return;
  const RegisterSlot& registers = registerSlots_[&address];
  for (const ir::Reg lane : registers.lanes) builder_.undefine(lane, registers.variable);
}

/// Clang places a store at its `=`; people look for it where `a[i].x` begins.
void Frame::locateAccess(const llvm::Instruction& access, const llvm::Value& pointer) {
  const auto place = [](const llvm::DILocation* at) {
    return std::pair(at->getLine(), at->getColumn());
  };
  const llvm::DILocation* first = access.getDebugLoc().get();
  for (const auto* step = llvm::dyn_cast<llvm::Instruction>(&pointer); step != nullptr;
       step = llvm::dyn_cast_or_null<llvm::Instruction>(derivedFrom(*step))) {
    const llvm::DILocation* at = step->getDebugLoc().get();
    if (at == nullptr || at->getLine() == 0) continue;
    if (first == nullptr || (at->getFile() == first->getFile() && place(at) < place(first)))
      first = at;
  }
  locate(first);
}

/// Checks the subscripts of an access such as `p[i].rows[y][x]`, back to where a pointer is
/// indexed or a whole variable is: for those, the bounds of the object decide.
void Frame::checkSubscripts(const llvm::Instruction& access, const llvm::Value& pointer) {
  const auto checkFolded = [&](const llvm::Instruction& user, const llvm::Value& address) {
    const std::optional<Subscript> folded = foldedSubscript(user, address);
    if (folded && folded->extent > 1)
      builder_.within(builder_.constant(term::kI64, folded->index), folded->extent);
  };
  checkFolded(access, pointer);
  for (const auto* at = llvm::dyn_cast<llvm::Instruction>(&pointer); at != nullptr;
       at = llvm::dyn_cast_or_null<llvm::Instruction>(derivedFrom(*at))) {
    const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(at);
    if (step == nullptr) continue;
    if (step->getNumIndices() != 2 || indexesWholeVariable(*step)) return;
    checkFolded(*step, *step->getPointerOperand());
    const auto* array = llvm::dyn_cast<llvm::ArrayType>(step->getSourceElementType());
    // A last member of one element, or none, stands for an array of any length.
    if (array != nullptr && array->getNumElements() > 1) {
      builder_.within(valueOf(*step->getOperand(2)).at(0), array->getNumElements());
    }
  }
}

Lanes Frame::pointerAt(ir::Reg address, const llvm::Type& type) {
  const Pointer pointer = builder_.pointerAt(address);
  if (mayPointToPrivate(type)) context_.loadedPointers.insert(pointer.object);
  if (context_.hasForeignPointers != ir::kNoReg) {
    builder_.beginIf(context_.hasForeignPointers, 0);
    builder_.beginIf(builder_.compute(term::Op::Eq, term::kBool,
                                      {pointer.object, builder_.constant(term::kI32, 0)}),
                     0);
    builder_.unsupported(
        "reading a pointer that may have been copied from global or constant memory");
    builder_.endIf();
    builder_.endIf();
  }
  return pointer.lanes();
}

/// Where the pointer is to global or constant memory.
void Frame::beginIfOutside(Pointer pointer) {
  const ir::Reg space = builder_.produce(ir::Opcode::SpaceOf, term::kI32, {pointer.object});
  const ir::Reg local = builder_.constant(term::kI32, static_cast<std::uint64_t>(ir::Space::Local));
  builder_.beginIf(builder_.compute(term::Op::Ult, term::kBool, {local, space}), 0);
}

/// To copy a struct out of a buffer is fine as long as its pointers are not read.
void Frame::noteCopy(const llvm::Value& source, const llvm::Type& type) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(source.stripPointerCasts());
  if (!context_.dialect.isCuda || !holdsPointer(&type) ||
      (global != nullptr && global->isConstant()))
    return;
  beginIfOutside(pointerOf(source));
  builder_.assign({context_.hasForeignPointers}, {builder_.constant(term::kBool, 1)});
  builder_.endIf();
}

void Frame::requireDisjoint(Pointer to, Pointer from, ir::Reg bytes, bool maySelfAssign) {
  using term::Op;
  const auto test = [&](Op op, ir::Reg a, ir::Reg b) {
    return builder_.compute(op, term::kBool, {a, b});
  };
  const auto minus = [&](ir::Reg a, ir::Reg b) {
    return builder_.compute(Op::Sub, term::kI64, {a, b});
  };
  builder_.beginIf(builder_.produce(ir::Opcode::SameObject, term::kBool, {to.object, from.object}),
                   0);
  const ir::Reg last = minus(bytes, builder_.constant(term::kI64, 1));
  const ir::Reg isAbove = test(Op::Slt, last, minus(to.offset, from.offset));
  ir::Reg isValid = test(Op::Or, isAbove, test(Op::Slt, last, minus(from.offset, to.offset)));
  if (maySelfAssign) isValid = test(Op::Or, isValid, test(Op::Eq, to.offset, from.offset));
  builder_.require(isValid, "memcpy between ranges that overlap");
  builder_.endIf();
}

Lanes Frame::lowerLoad(const llvm::LoadInst& load) {
  const llvm::Value& address = *load.getPointerOperand();
  const std::vector<term::Type> shape = shapeOf(*load.getType());
  if (const Body::Slot slot = body_.slot(address); slot.inRegisters) {
    const Lanes& current = registerSlots_[&address].lanes;
    if (slot.isAlias) return current;
    Lanes copy = builder_.newRegisters(shape);
    builder_.assign(copy, current);
    return copy;
  }
  requirePlainAccess(load, *load.getType());
  locateAccess(load, address);
  checkSubscripts(load, address);
  if (load.getType()->isVectorTy()) return loadVector(load);
  if (load.getType()->isAggregateType())
    return loadParts(pointerOf(address), *load.getType(), load.getAlign());
  if (context_.dialect.isCuda && isPointer(*load.getType())) {
    // No flag can say where such a pointer leads.
    beginIfOutside(pointerOf(address));
    builder_.unsupported("reading a pointer from global or constant memory");
    builder_.endIf();
  }
  const auto alignment = static_cast<std::uint32_t>(load.getAlign().value());
  const ir::Reg value = builder_.load(pointerOf(address), shape.back(), alignment);
  if (isWide(*load.getType()))
    return {value, builder_.load(builder_.advance(pointerOf(address), 8), term::kI64, 1)};
  return isPointer(*load.getType()) ? pointerAt(value, *load.getType()) : Lanes{value};
}

void Frame::lowerStore(const llvm::StoreInst& store) {
  const llvm::Value& address = *store.getPointerOperand();
  const llvm::Type& type = *store.getValueOperand()->getType();
  if (const Body::Slot slot = body_.slot(address); slot.inRegisters) {
    Lanes value = valueOf(*store.getValueOperand());
    Lanes& current = registerSlots_[&address].lanes;
    if (!slot.isAlias) return builder_.assign(current, value);
    current = std::move(value);
    return;
  }
  requirePlainAccess(store, type);
  locateAccess(store, address);
  checkSubscripts(store, address);
  if (type.isVectorTy()) return storeVector(store);
  const Lanes value = valueOf(*store.getValueOperand());
  if (type.isAggregateType())
    return storeParts(pointerOf(address), *store.getValueOperand()->getType(), store.getAlign(),
                      value);
  const ir::Reg bits = isPointer(type) ? builder_.addressOf(Pointer::of(value)) : value[0];
  builder_.store(pointerOf(address), bits, static_cast<std::uint32_t>(store.getAlign().value()));
  if (isWide(type)) builder_.store(builder_.advance(pointerOf(address), 8), value[1], 1);
}

/// Goes by the elements that the alignment suggests, since a proof follows those better than bytes.
void Frame::transferInLoop(const Transfer& transfer) {
  using term::Op;
  const auto& [to, from, byte, bytes, alignment, mayOverlap] = transfer;
  const std::uint32_t unit = alignment.value() > 8 ? 4 : alignment.value();
  const auto number = [&](std::uint64_t value) { return builder_.constant(term::kI64, value); };
  const auto compute = [&](Op op, ir::Reg a, ir::Reg b) {
    return builder_.compute(
        op, op == Op::Ne || op == Op::Ult || op == Op::Slt ? term::kBool : term::kI64, {a, b});
  };
  builder_.beginIf(compute(Op::Ne, compute(Op::And, bytes, number(unit - 1)), number(0)), 0);
  builder_.unsupported("a memory copy or fill that ends within an element");
  builder_.endIf();
  const ir::Reg count = compute(Op::UDiv, bytes, number(unit));

  const ir::Reg done = builder_.newRegister(term::kI64);
  const ir::BlockId head = builder_.graph.newBlock();
  const ir::BlockId body = builder_.graph.newBlock();
  const ir::BlockId exit = builder_.graph.newBlock();
  builder_.assign({done}, {number(0)});
  builder_.jump(head);
  builder_.block = head;
  builder_.branch(compute(Op::Ult, done, count), body, exit);
  builder_.block = body;
  const ir::Reg next = compute(Op::Add, done, number(1));
  ir::Reg index = done;
  if (mayOverlap) {
    const ir::Reg isSame =
        builder_.produce(ir::Opcode::SameObject, term::kBool, {to.object, from->object});
    const ir::Reg movesUp =
        builder_.compute(Op::And, term::kBool, {isSame, compute(Op::Slt, from->offset, to.offset)});
    index = builder_.compute(Op::Ite, term::kI64, {movesUp, compute(Op::Sub, count, next), done});
  }
  const Pointer place = builder_.index(to, index, unit);
  if (from) {
    builder_.copy(place, builder_.index(*from, index, unit), unit, unit);
  } else {
    builder_.append({.opcode = ir::Opcode::Fill,
                     .operands = {place.object, place.offset, byte},
                     .immediate = unit,
                     .alignment = unit});
  }
  builder_.assign({done}, {next});
  builder_.jump(head);
  builder_.block = exit;
}

void Frame::lowerBlockTransfer(const llvm::IntrinsicInst& call) {
  const auto& transfer = llvm::cast<llvm::MemIntrinsic>(call);
  const auto length = builder_.graph.valueOf(valueOf(*transfer.getLength()).at(0));
  if (!context_.dialect.isCuda && !length)
    throw Unhandled{"a memory copy or fill whose length is not constant"};
  if (const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call);
      copy != nullptr && context_.dialect.isCuda) {
    // Clang's own copies may be of an object to itself. Those of a whole struct need no test.
    const bool isCalled = isOfLibrary_ && nameOf(function_) == "memcpy";
    if (const llvm::Type* type = copiedType(*copy); type != nullptr) {
      noteCopy(*copy->getRawSource(), *type);
    } else {
      requireDisjoint(pointerOf(*copy->getRawDest()), pointerOf(*copy->getRawSource()),
                      builder_.resize(valueOf(*copy->getLength()).at(0), term::kI64, false),
                      !isCalled);
    }
  }
  if (!length) {
    Transfer open{.to = pointerOf(*transfer.getRawDest()),
                  .bytes = builder_.resize(valueOf(*transfer.getLength()).at(0), term::kI64, false),
                  .alignment = transfer.getDestAlign().valueOrOne(),
                  .mayOverlap = llvm::isa<llvm::MemMoveInst>(call)};
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
      open.from = pointerOf(*copy->getRawSource());
      open.alignment = std::min(open.alignment, copy->getSourceAlign().valueOrOne());
    } else {
      open.byte = valueOf(*call.getArgOperand(1)).at(0);
    }
    return transferInLoop(open);
  }
  const std::uint64_t bytes = *length;
  if (bytes == 0) return;
  locateAccess(call, *transfer.getRawDest());
  checkSubscripts(call, *transfer.getRawDest());
  const Pointer to = pointerOf(*transfer.getRawDest());
  std::uint64_t alignment = transfer.getDestAlign().valueOrOne().value();

  if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&call)) {
    return builder_.append({.opcode = ir::Opcode::Fill,
                            .operands = {to.object, to.offset, valueOf(*fill->getValue()).at(0)},
                            .immediate = static_cast<std::int64_t>(bytes),
                            .alignment = static_cast<std::uint32_t>(alignment)});
  }
  const auto& copy = llvm::cast<llvm::MemTransferInst>(call);
  checkSubscripts(call, *copy.getRawSource());
  Pointer from = pointerOf(*copy.getRawSource());
  alignment = std::min(alignment, copy.getSourceAlign().valueOrOne().value());
  if (llvm::isa<llvm::MemMoveInst>(call)) {
    llvm::Type* buffer = llvm::ArrayType::get(llvm::Type::getInt8Ty(call.getContext()), bytes);
    const Pointer staged = allocate(call, *buffer, alignment);
    builder_.copy(staged, std::exchange(from, staged), bytes, alignment);
  }
  builder_.copy(to, from, bytes, alignment);
}

}  // namespace clprove::frontend
