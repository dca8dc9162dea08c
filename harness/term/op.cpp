#include "term/op.hpp"

#include <array>

namespace clprove::term {
namespace {

constexpr std::array<OpInfo, kOpCount> kOps{{
    {Op::Const, "const", 0, false},
    {Op::Input, "input", 0, false},
    {Op::InputAt, "input_at", 1, false},
    {Op::Add, "add", 2, true},
    {Op::Sub, "sub", 2, false},
    {Op::Mul, "mul", 2, true},
    {Op::UDiv, "udiv", 2, false},
    {Op::SDiv, "sdiv", 2, false},
    {Op::URem, "urem", 2, false},
    {Op::SRem, "srem", 2, false},
    {Op::And, "and", 2, true},
    {Op::Or, "or", 2, true},
    {Op::Xor, "xor", 2, true},
    {Op::Not, "not", 1, false},
    {Op::Shl, "shl", 2, false},
    {Op::LShr, "lshr", 2, false},
    {Op::AShr, "ashr", 2, false},
    {Op::UMin, "umin", 2, true},
    {Op::UMax, "umax", 2, true},
    {Op::SMin, "smin", 2, true},
    {Op::SMax, "smax", 2, true},
    {Op::UMulHigh, "umul_high", 2, true},
    {Op::SMulHigh, "smul_high", 2, true},
    {Op::PopCount, "popcount", 1, false},
    {Op::LeadingZeros, "leading_zeros", 1, false},
    {Op::TrailingZeros, "trailing_zeros", 1, false},
    {Op::Eq, "eq", 2, true},
    {Op::Ne, "ne", 2, true},
    {Op::Ult, "ult", 2, false},
    {Op::Ule, "ule", 2, false},
    {Op::Slt, "slt", 2, false},
    {Op::Sle, "sle", 2, false},
    {Op::SAddOverflows, "sadd_overflows", 2, true},
    {Op::SSubOverflows, "ssub_overflows", 2, false},
    {Op::SMulOverflows, "smul_overflows", 2, true},
    {Op::Ite, "ite", 3, false},
    {Op::ZExt, "zext", 1, false},
    {Op::SExt, "sext", 1, false},
    {Op::Extract, "extract", 1, false},
    {Op::Concat, "concat", 2, false},
    {Op::Bitcast, "bitcast", 1, false},
    {Op::FAdd, "fadd", 2, true},
    {Op::FSub, "fsub", 2, false},
    {Op::FMul, "fmul", 2, true},
    {Op::FDiv, "fdiv", 2, false},
    {Op::FSqrt, "fsqrt", 1, false},
    {Op::FNeg, "fneg", 1, false},
    {Op::FAbs, "fabs", 1, false},
    {Op::Fma, "fma", 3, false},
    {Op::FMulAdd, "fmuladd", 3, false},
    // Of two zeros they give the first, so the order shows in the sign.
    {Op::FMin, "fmin", 2, false},
    {Op::FMax, "fmax", 2, false},
    {Op::FRound, "fround", 1, false},
    {Op::FEq, "feq", 2, true},
    {Op::FLt, "flt", 2, false},
    {Op::FLe, "fle", 2, false},
    {Op::FIsNan, "isnan", 1, false},
    {Op::FToF, "ftof", 1, false},
    {Op::SToF, "stof", 1, false},
    {Op::UToF, "utof", 1, false},
    {Op::FToS, "ftos", 1, false},
    {Op::FToU, "ftou", 1, false},
    {Op::FToSSat, "ftos_sat", 1, false},
    {Op::FToUSat, "ftou_sat", 1, false},
    {Op::Reordered, "reordered", 2, false},
    {Op::Call, "call", 3, false},
}};

constexpr bool listsEveryOpInOrder() {
  for (unsigned i = 0; i < kOpCount; ++i) {
    if (kOps[i].op != static_cast<Op>(i) || kOps[i].name.empty()) return false;
  }
  return true;
}
static_assert(listsEveryOpInOrder());

}  // namespace

const OpInfo& info(Op op) { return kOps[static_cast<unsigned>(op)]; }

}  // namespace clprove::term
