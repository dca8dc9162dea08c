#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Operator.h>

#include "frontend/lower/frame.hpp"
#include "frontend/lower/types.hpp"
#include "frontend/lower/wide.hpp"

namespace clprove::frontend {

using ir::Reg;
using llvm::CmpInst;
using llvm::Instruction;
using term::kBool;
using term::Op;

namespace {

[[noreturn]] void refuse(const Instruction& instruction) {
  throw Unhandled{std::string("the LLVM instruction '") + instruction.getOpcodeName() + "'"};
}

Op operatorOf(const Instruction& instruction) {
  switch (instruction.getOpcode()) {
    case Instruction::Add: return Op::Add;
    case Instruction::Sub: return Op::Sub;
    case Instruction::Mul: return Op::Mul;
    case Instruction::UDiv: return Op::UDiv;
    case Instruction::SDiv: return Op::SDiv;
    case Instruction::URem: return Op::URem;
    case Instruction::SRem: return Op::SRem;
    case Instruction::And: return Op::And;
    case Instruction::Or: return Op::Or;
    case Instruction::Xor: return Op::Xor;
    case Instruction::Shl: return Op::Shl;
    case Instruction::LShr: return Op::LShr;
    case Instruction::AShr: return Op::AShr;
    case Instruction::FAdd: return Op::FAdd;
    case Instruction::FSub: return Op::FSub;
    case Instruction::FMul: return Op::FMul;
    case Instruction::FDiv: return Op::FDiv;
    case Instruction::FNeg: return Op::FNeg;
    case Instruction::Trunc: return Op::Extract;
    case Instruction::ZExt: return Op::ZExt;
    case Instruction::SExt: return Op::SExt;
    case Instruction::FPTrunc:
    case Instruction::FPExt: return Op::FToF;
    case Instruction::SIToFP: return Op::SToF;
    case Instruction::UIToFP: return Op::UToF;
    case Instruction::FPToSI: return Op::FToS;
    case Instruction::FPToUI: return Op::FToU;
    default: refuse(instruction);
  }
}

Reg compare(Builder& builder, CmpInst::Predicate predicate, Reg a, Reg b) {
  const auto test = [&](Op op, Lanes operands) {
    return builder.compute(op, kBool, std::move(operands));
  };
  switch (predicate) {
    case CmpInst::ICMP_EQ: return test(Op::Eq, {a, b});
    case CmpInst::ICMP_NE: return test(Op::Ne, {a, b});
    case CmpInst::ICMP_ULT: return test(Op::Ult, {a, b});
    case CmpInst::ICMP_ULE: return test(Op::Ule, {a, b});
    case CmpInst::ICMP_SLT: return test(Op::Slt, {a, b});
    case CmpInst::ICMP_SLE: return test(Op::Sle, {a, b});
    case CmpInst::FCMP_FALSE: return builder.constant(kBool, 0);
    case CmpInst::FCMP_OEQ: return test(Op::FEq, {a, b});
    case CmpInst::FCMP_OLT: return test(Op::FLt, {a, b});
    case CmpInst::FCMP_OLE: return test(Op::FLe, {a, b});
    case CmpInst::FCMP_ONE: return test(Op::Or, {test(Op::FLt, {a, b}), test(Op::FLt, {b, a})});
    case CmpInst::FCMP_UNO: return test(Op::Or, {test(Op::FIsNan, {a}), test(Op::FIsNan, {b})});
    case CmpInst::ICMP_UGT:
    case CmpInst::ICMP_UGE:
    case CmpInst::ICMP_SGT:
    case CmpInst::ICMP_SGE:
    case CmpInst::FCMP_OGT:
    case CmpInst::FCMP_OGE: return compare(builder, CmpInst::getSwappedPredicate(predicate), b, a);
    default:
      return test(Op::Not, {compare(builder, CmpInst::getInversePredicate(predicate), a, b)});
  }
}

Reg comparePointers(Builder& builder, CmpInst::Predicate predicate, Pointer a, Pointer b) {
  const Reg same = builder.produce(ir::Opcode::SameObject, kBool, {a.object, b.object});
  if (CmpInst::isEquality(predicate)) {
    const Reg offsets = builder.compute(Op::Eq, kBool, {a.offset, b.offset});
    const Reg equal = builder.compute(Op::And, kBool, {same, offsets});
    return predicate == CmpInst::ICMP_EQ ? equal : builder.compute(Op::Not, kBool, {equal});
  }
  // The order of two objects is the device's choice.
  const Reg within =
      compare(builder, llvm::ICmpInst::getSignedPredicate(predicate), a.offset, b.offset);
  const Reg between = builder.produce(ir::Opcode::Arbitrary, kBool, {});
  return builder.compute(Op::Ite, kBool, {same, within, between});
}

}  // namespace

Lanes Frame::valueOf(const llvm::Value& value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) {
    return lowerConstant(*constant, false);
  }
  Lanes lanes = values_.lookup(&value);
  if (lanes.size() != shapeOf(*value.getType()).size()) {
    throw Unhandled{"the operation that gives this value"};
  }
  return lanes;
}

Lanes Frame::partialValueOf(const llvm::Value& value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(&value);
  return constant != nullptr ? lowerConstant(*constant, true) : valueOf(value);
}

Lanes Frame::lowerConstant(const llvm::Constant& constant, bool isPartial) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&constant)) {
    return context_.globals.pointerTo(*global).lanes();
  }
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant)) {
    const std::unique_ptr<Instruction, llvm::ValueDeleter> instruction(
        expression->getAsInstruction());
    return lowerOperation(*instruction);
  }
  const std::vector<term::Type> shape = shapeOf(*constant.getType());
  Lanes lanes;
  if (constant.getType()->isVectorTy()) {
    for (unsigned lane = 0; lane < shape.size(); ++lane) {
      lanes.push_back(lowerConstant(*constant.getAggregateElement(lane), isPartial).at(0));
    }
    if (shape[0] == term::kBF16) return {builder_.compute(Op::Bitcast, shape[0], lanes)};
    return lanes;
  }
  if (constant.getType()->isAggregateType()) {
    for (unsigned index = 0; index < partsOf(*constant.getType()); ++index) {
      const Lanes part = lowerConstant(*constant.getAggregateElement(index), isPartial);
      lanes.insert(lanes.end(), part.begin(), part.end());
    }
    return lanes;
  }
  if (const auto bits = bitsOf(constant)) {
    for (const term::Type type : shape)
      lanes.push_back(builder_.constant(type, bits->at(lanes.size())));
    return lanes;
  }
  if (!llvm::isa<llvm::UndefValue>(constant)) throw Unhandled{"the address of a function or label"};

  const bool isFolded = !isPartial && llvm::isa<llvm::PoisonValue>(constant);
  if (isFolded && !context_.surroundings.dividesByZero) {
    throw Unhandled{"a constant expression whose value is undefined"};
  }
  if (isFolded) {
    builder_.compute(Op::UDiv, term::kI32,
                     {builder_.constant(term::kI32, 1), builder_.constant(term::kI32, 0)});
  }
  for (const term::Type type : shape) {
    lanes.push_back(isFolded ? builder_.produce(ir::Opcode::Arbitrary, type, {})
                             : undefinedLane(type));
  }
  return lanes;
}

Reg Frame::undefinedLane(term::Type type) {
  const Reg lane = builder_.newRegister(type);
  const SourceLocation& here = builder_.graph.function.sites[builder_.site].location;
  builder_.undefine(lane, builder_.newVariable({"an undefined lane", here}));
  return lane;
}

Lanes Frame::lowerOperation(const Instruction& instruction) {
  switch (instruction.getOpcode()) {
    case Instruction::ICmp:
    case Instruction::FCmp: return lowerComparison(llvm::cast<CmpInst>(instruction));
    case Instruction::Select: return lowerSelect(llvm::cast<llvm::SelectInst>(instruction));
    case Instruction::GetElementPtr:
      return lowerAddress(llvm::cast<llvm::GetElementPtrInst>(instruction));
    case Instruction::ExtractElement:
      return lowerExtract(llvm::cast<llvm::ExtractElementInst>(instruction));
    case Instruction::InsertElement:
      return lowerInsert(llvm::cast<llvm::InsertElementInst>(instruction));
    case Instruction::ShuffleVector:
      return lowerShuffle(llvm::cast<llvm::ShuffleVectorInst>(instruction));
    case Instruction::ExtractValue:
      return extractPart(llvm::cast<llvm::ExtractValueInst>(instruction));
    case Instruction::InsertValue:
      return insertPart(llvm::cast<llvm::InsertValueInst>(instruction));
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr: return lowerCast(llvm::cast<llvm::CastInst>(instruction));
    default: return lowerArithmetic(instruction);
  }
}

Lanes Frame::lowerArithmetic(const Instruction& instruction) {
  const Op op = operatorOf(instruction);
  const bool noSignedWrap =
      (op == Op::Add || op == Op::Sub || op == Op::Mul) && instruction.hasNoSignedWrap();
  std::vector<Lanes> operands;
  for (const llvm::Value* operand : instruction.operands()) operands.push_back(valueOf(*operand));
  if (instruction.isShift() && !context_.dialect.masksShifts) {
    const unsigned bits = instruction.getType()->getScalarSizeInBits();
    for (const Reg count : std::span(operands[1]).first(bits > 64 ? 1 : operands[1].size()))
      requireShiftCount(count, bits);
  }
  if (involvesWide(instruction)) return lowerWide(builder_, instruction, operands);
  Lanes result;
  for (const term::Type type : shapeOf(*instruction.getType())) {
    ir::Instruction lane{
        .opcode = ir::Opcode::Compute, .type = type, .op = op, .noSignedWrap = noSignedWrap};
    for (const Lanes& operand : operands) lane.operands.push_back(operand[result.size()]);
    result.push_back(builder_.produce(std::move(lane)));
  }
  return result;
}

void Frame::requireShiftCount(Reg count, unsigned bits) {
  if (builder_.graph.valueOf(count).value_or(bits) < bits) return;
  const Reg width = builder_.constant(builder_.graph.typeOf(count), bits);
  builder_.require(builder_.compute(Op::Ult, kBool, {count, width}),
                   "a shift by a count that is negative, or not below " + std::to_string(bits));
}

Lanes Frame::lowerCast(const llvm::CastInst& cast) {
  Lanes value = valueOf(*cast.getOperand(0));
  const std::vector<term::Type> shape = shapeOf(*cast.getType());
  const bool fromPointer = isPointer(*cast.getSrcTy());
  const bool toPointer = isPointer(*cast.getDestTy());
  if (fromPointer && toPointer) return value;
  if (handleOf(*cast.getSrcTy()) != Handle::None || handleOf(*cast.getDestTy()) != Handle::None) {
    throw Unhandled{"a cast of an image, sampler or event"};
  }
  if (fromPointer) {
    Lanes words{builder_.resize(builder_.addressOf(Pointer::of(value)), shape[0], false)};
    words.resize(shape.size(), builder_.constant(term::kI64, 0));
    return words;
  }
  if (toPointer) return pointerAt(builder_.resize(value[0], term::kI64, false), *cast.getDestTy());
  return builder_.reinterpret(value, shape[0], shape.size());
}

Lanes Frame::lowerComparison(const CmpInst& comparison) {
  const Lanes a = valueOf(*comparison.getOperand(0));
  const Lanes b = valueOf(*comparison.getOperand(1));
  if (involvesWide(comparison)) return lowerWide(builder_, comparison, {a, b});
  if (isPointer(*comparison.getOperand(0)->getType())) {
    return {comparePointers(builder_, comparison.getPredicate(), Pointer::of(a), Pointer::of(b))};
  }
  Lanes result;
  for (std::size_t lane = 0; lane < a.size(); ++lane) {
    result.push_back(compare(builder_, comparison.getPredicate(), a[lane], b[lane]));
  }
  return result;
}

Lanes Frame::lowerSelect(const llvm::SelectInst& select) {
  const Lanes conditions = valueOf(*select.getCondition());
  const Lanes a = valueOf(*select.getTrueValue());
  const Lanes b = valueOf(*select.getFalseValue());
  Lanes result;
  for (std::size_t lane = 0; lane < a.size(); ++lane) {
    const Reg condition = conditions[conditions.size() == 1 ? 0 : lane];
    result.push_back(
        builder_.compute(Op::Ite, builder_.graph.typeOf(a[lane]), {condition, a[lane], b[lane]}));
  }
  return result;
}

Lanes Frame::lowerAddress(const llvm::GetElementPtrInst& address) {
  const llvm::DataLayout& layout = context_.dataLayout;
  Pointer pointer = pointerOf(*address.getPointerOperand());
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      const auto field = llvm::cast<llvm::ConstantInt>(step.getOperand())->getZExtValue();
      const std::uint64_t offset = layout.getStructLayout(record)->getElementOffset(field);
      pointer = builder_.advance(pointer, offset);
    } else {
      const std::uint64_t stride = layout.getTypeAllocSize(step.getIndexedType());
      pointer = builder_.index(pointer, valueOf(*step.getOperand()).at(0), stride);
    }
  }
  return pointer.lanes();
}

}  // namespace clprove::frontend
