#include "frontend/lower/wide.hpp"

#include <llvm/IR/Instructions.h>

#include "frontend/builtins/code.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

namespace {

using builtins::Code;
using ir::Reg;
using llvm::Instruction;
using term::kI64;
using term::Op;

constexpr unsigned kWordBits = 64;

struct Wide {
  Reg low = ir::kNoReg;
  Reg high = ir::kNoReg;

  static Wide of(const Lanes& lanes) { return {lanes.at(0), lanes.at(1)}; }
  [[nodiscard]] Lanes lanes() const { return {low, high}; }
};

Wide choose(Code& code, Reg condition, Wide a, Wide b) {
  return {code.ite(condition, a.low, b.low), code.ite(condition, a.high, b.high)};
}

Reg signWord(Code& code, Reg word) { return code.applyConstant(Op::AShr, word, kWordBits - 1); }

Wide extend(Code& code, Reg value, bool isSigned) {
  const Reg low = code.resize(value, kI64, isSigned);
  return {low, isSigned ? signWord(code, low) : code.constant(kI64, 0)};
}

/// Add or Sub.
Wide sum(Code& code, Op op, Wide a, Wide b) {
  const Reg low = code.apply(op, a.low, b.low);
  const Reg carries =
      op == Op::Add ? code.test(Op::Ult, low, a.low) : code.test(Op::Ult, a.low, b.low);
  return {low, code.apply(op, code.apply(op, a.high, b.high), code.resize(carries, kI64))};
}

Wide negateIf(Code& code, Reg condition, Wide a) {
  const Reg zero = code.constant(kI64, 0);
  return choose(code, condition, sum(code, Op::Sub, {zero, zero}, a), a);
}

Wide product(Code& code, Wide a, Wide b) {
  const Reg crossed =
      code.apply(Op::Add, code.apply(Op::Mul, a.low, b.high), code.apply(Op::Mul, a.high, b.low));
  return {code.apply(Op::Mul, a.low, b.low),
          code.apply(Op::Add, code.apply(Op::UMulHigh, a.low, b.low), crossed)};
}

/// Clang has masked the count. A word that is shifted by its width or more keeps only its sign.
Wide shift(Code& code, Op op, Wide a, Reg count) {
  const bool isLeft = op == Op::Shl;
  const Reg giver = isLeft ? a.low : a.high;
  const Reg taker = isLeft ? a.high : a.low;
  const Reg rest = code.apply(Op::Sub, code.constant(kI64, kWordBits), count);
  const Reg shared = code.either(code.apply(isLeft ? Op::Shl : Op::LShr, taker, count),
                                 code.apply(isLeft ? Op::LShr : Op::Shl, giver, rest));
  const Reg taken = code.ite(code.testConstant(Op::Ult, count, kWordBits), shared,
                             code.apply(op, giver, code.applyConstant(Op::Sub, count, kWordBits)));
  const Reg kept = code.apply(op, giver, count);
  return isLeft ? Wide{kept, taken} : Wide{taken, kept};
}

void requireOneWord(Code& code, Reg fits) {
  code.when(code.negate(fits), [&] { code.unsupported("a number that needs more than 64 bits"); });
}

/// UDiv or URem, on the magnitudes if the operands are signed.
Wide divide(Code& code, Op op, Wide a, Wide b, bool isSigned) {
  const auto isNegative = [&](Wide value) {
    return isSigned ? code.isNegative(value.high) : code.constant(term::kBool, 0);
  };
  const Wide dividend = negateIf(code, isNegative(a), a);
  const Wide divisor = negateIf(code, isNegative(b), b);
  requireOneWord(code, code.testConstant(Op::Eq, code.either(dividend.high, divisor.high), 0));
  const Reg flips =
      op == Op::URem ? isNegative(a) : code.apply(Op::Xor, isNegative(a), isNegative(b));
  return negateIf(code, flips, extend(code, code.apply(op, dividend.low, divisor.low), false));
}

Reg toFloat(Code& code, Wide a, term::Type type, bool isSigned) {
  const Reg isNegative = isSigned ? code.isNegative(a.high) : code.constant(term::kBool, 0);
  const Wide magnitude = negateIf(code, isNegative, a);
  requireOneWord(code, code.testConstant(Op::Eq, magnitude.high, 0));
  const Reg size = code.compute(Op::UToF, type, {magnitude.low});
  return code.ite(isNegative, code.apply(Op::FNeg, size), size);
}

Reg compareWide(Code& code, llvm::CmpInst::Predicate predicate, Wide a, Wide b) {
  using llvm::CmpInst;
  const Reg tie = code.test(Op::Eq, a.high, b.high);
  switch (predicate) {
    case CmpInst::ICMP_EQ: return code.both(tie, code.test(Op::Eq, a.low, b.low));
    case CmpInst::ICMP_ULT:
    case CmpInst::ICMP_SLT:
      return code.ite(
          tie, code.test(Op::Ult, a.low, b.low),
          code.test(predicate == CmpInst::ICMP_SLT ? Op::Slt : Op::Ult, a.high, b.high));
    case CmpInst::ICMP_UGT:
    case CmpInst::ICMP_SGT: return compareWide(code, CmpInst::getSwappedPredicate(predicate), b, a);
    default: return code.negate(compareWide(code, CmpInst::getInversePredicate(predicate), a, b));
  }
}

Wide combine(Code& code, unsigned opcode, Wide a, Wide b) {
  const auto wordwise = [&](Op op) {
    return Wide{code.apply(op, a.low, b.low), code.apply(op, a.high, b.high)};
  };
  switch (opcode) {
    case Instruction::Add: return sum(code, Op::Add, a, b);
    case Instruction::Sub: return sum(code, Op::Sub, a, b);
    case Instruction::Mul: return product(code, a, b);
    case Instruction::UDiv: return divide(code, Op::UDiv, a, b, false);
    case Instruction::SDiv: return divide(code, Op::UDiv, a, b, true);
    case Instruction::URem: return divide(code, Op::URem, a, b, false);
    case Instruction::SRem: return divide(code, Op::URem, a, b, true);
    case Instruction::Shl: return shift(code, Op::Shl, a, b.low);
    case Instruction::LShr: return shift(code, Op::LShr, a, b.low);
    case Instruction::AShr: return shift(code, Op::AShr, a, b.low);
    case Instruction::And: return wordwise(Op::And);
    case Instruction::Or: return wordwise(Op::Or);
    default: return wordwise(Op::Xor);
  }
}

}  // namespace

bool involvesWide(const Instruction& instruction) {
  const auto hasWideType = [](const llvm::Value* value) { return isWide(*value->getType()); };
  return hasWideType(&instruction) || llvm::any_of(instruction.operand_values(), hasWideType);
}

Lanes lowerWide(Builder& builder, const Instruction& instruction,
                const std::vector<Lanes>& operands) {
  const unsigned opcode = instruction.getOpcode();
  Code code(builder,
            instruction.isCast() ? "a conversion of 'long long'" : "a division of 'long long'");
  const Lanes& first = operands.at(0);
  if (instruction.isBinaryOp())
    return combine(code, opcode, Wide::of(first), Wide::of(operands[1])).lanes();
  const term::Type type = shapeOf(*instruction.getType()).front();
  switch (opcode) {
    case Instruction::ICmp:
      return {compareWide(code, llvm::cast<llvm::CmpInst>(instruction).getPredicate(),
                          Wide::of(first), Wide::of(operands[1]))};
    case Instruction::Trunc: return {code.resize(first[0], type)};
    case Instruction::ZExt:
    case Instruction::SExt: return extend(code, first[0], opcode == Instruction::SExt).lanes();
    case Instruction::UIToFP:
    case Instruction::SIToFP:
      return {toFloat(code, Wide::of(first), type, opcode == Instruction::SIToFP)};
    default: throw Unhandled{"this operation on 'long long'"};
  }
}

Lanes floatToWide(Builder& builder, Reg value, bool isSigned) {
  Code code(builder, "a conversion to 'long long'");
  const Reg aboveLeast = code.test(Op::FLt, code.floatLike(value, isSigned ? -0x1p63 : -1), value);
  const Reg belowMost =
      code.test(Op::FLt, value, code.floatLike(value, isSigned ? 0x1p63 : 0x1p64));
  requireOneWord(code, code.both(aboveLeast, belowMost));
  return extend(code, code.compute(isSigned ? Op::FToS : Op::FToU, kI64, {value}), isSigned)
      .lanes();
}

}  // namespace clprove::frontend
