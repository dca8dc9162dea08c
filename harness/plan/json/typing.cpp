#include "plan/json/typing.hpp"

#include <algorithm>

#include "term/function.hpp"

namespace clprove::plan {
namespace {

using term::Function;
using term::Op;
using term::Type;

bool isWellTypedCall(Function function, Type result, std::span<const Type> operands) {
  if (operands[0] != result) return false;
  if (function == Function::Unspecified || function == Function::Imprecise) return true;
  return result.isFloat() && operands.size() <= 2 &&
         (operands.back() == result || operands.back() == term::kI32);
}

}  // namespace

bool isWellTyped(Op op, Type result, std::uint8_t aux, std::span<const Type> operands) {
  const std::size_t arity = term::info(op).arity;
  if (operands.empty() || operands.size() > arity) return false;
  if (op != Op::Call && operands.size() != arity) return false;

  const Type first = operands.front();
  const Type last = operands.back();
  const bool alike =
      std::all_of(operands.begin(), operands.end(), [&](Type type) { return type == first; });
  const bool closed = alike && result == first;
  const bool predicate = alike && result == term::kBool;
  const bool integers = !first.isFloat() && !last.isFloat() && !result.isFloat();
  const bool rounds = aux <= static_cast<std::uint8_t>(term::Rounding::NearestAway);

  switch (op) {
    case Op::Const:
    case Op::Input:
    case Op::InputAt: return false;
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Not:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::UMin:
    case Op::UMax:
    case Op::SMin:
    case Op::SMax:
    case Op::UMulHigh:
    case Op::SMulHigh:
    case Op::PopCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros: return closed && integers;
    case Op::Eq:
    case Op::Ne: return predicate;
    case Op::Ult:
    case Op::Ule:
    case Op::Slt:
    case Op::Sle:
    case Op::SAddOverflows:
    case Op::SSubOverflows:
    case Op::SMulOverflows: return predicate && integers;
    case Op::Ite: return first == term::kBool && operands[1] == result && last == result;
    case Op::ZExt:
    case Op::SExt: return integers && result.bits() >= first.bits();
    case Op::Extract: return integers && aux + result.bits() <= first.bits();
    case Op::Concat: return integers && result.bits() == first.bits() + last.bits();
    case Op::Bitcast: return result.bits() == first.bits();
    case Op::FAdd:
    case Op::FSub:
    case Op::FMul:
    case Op::FDiv:
    case Op::FSqrt:
    case Op::FNeg:
    case Op::FAbs:
    case Op::Fma:
    case Op::FMulAdd:
    case Op::FMin:
    case Op::FMax:
    case Op::FRound: return closed && first.isFloat() && rounds;
    case Op::Reordered: return closed;
    case Op::FEq:
    case Op::FLt:
    case Op::FLe:
    case Op::FIsNan: return predicate && first.isFloat();
    case Op::FToF: return first.isFloat() && result.isFloat() && rounds;
    case Op::SToF:
    case Op::UToF: return !first.isFloat() && result.isFloat() && rounds;
    case Op::FToS:
    case Op::FToU:
    case Op::FToSSat:
    case Op::FToUSat: return first.isFloat() && !result.isFloat();
    case Op::Call:
      return aux < term::kFunctionCount &&
             isWellTypedCall(static_cast<Function>(aux), result, operands);
  }
  return false;
}

}  // namespace clprove::plan
