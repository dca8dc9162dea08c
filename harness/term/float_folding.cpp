#include "term/float_folding.hpp"

#include <bit>
#include <cmath>

#include "term/division.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

/// Denormal halves may be flushed by arithmetic, but not by conversions.
bool mayFlush(Op op, Type type) {
  return type == kF32 || type == kBF16 || (type == kF16 && op != Op::FToF);
}

bool readsFlushable(const ConcreteOperation& o) {
  return mayFlush(o.op, o.operand) &&
         (isDenormal(o.operand, o.a) || isDenormal(o.operand, o.b) || isDenormal(o.operand, o.c));
}

/// The smallest normal counts, since it may have been rounded up from a denormal.
bool writesFlushable(Op op, Type type, std::uint64_t bits) {
  const std::uint64_t magnitude = magnitudeBits(type, bits);
  return mayFlush(op, type) && magnitude != 0 && magnitude <= smallestNormalBits(type);
}

bool convertsInRange(const ConcreteOperation& o) {
  const double whole = std::trunc(toDouble(o.operand, o.a));
  const double limit = std::ldexp(1.0, static_cast<int>(o.result.bits()));
  return o.op == Op::FToU ? 0 <= whole && whole < limit : -limit / 2 <= whole && whole < limit / 2;
}

bool devicesAgree(const ConcreteOperation& o, std::uint64_t bits) {
  if (o.result.isFloat() && (isNan(o.result, bits) || writesFlushable(o.op, o.result, bits))) {
    return false;
  }
  if (readsFlushable(o)) return false;
  switch (o.op) {
    case Op::FDiv:
      return dividesCorrectly(o.result, o.aux) ||
             (isFinite(o.operand, o.b) &&
              std::has_single_bit(toDyadic(o.operand, o.b).significand));
    case Op::FSqrt: return dividesCorrectly(o.result, o.aux);
    case Op::FMulAdd: {
      const std::uint64_t product = evaluateOp(Op::FMul, o.result, o.operand, 0, o.a, o.b, 0);
      return !writesFlushable(o.op, o.result, product) &&
             bits == evaluateOp(Op::Fma, o.result, o.operand, 0, o.a, o.b, o.c);
    }
    case Op::FToS:
    case Op::FToU: return convertsInRange(o);
    default: return true;
  }
}

bool nothingRounded(const ConcreteOperation& o, std::uint64_t bits) {
  const double result = toDouble(o.result, bits);
  if (o.op == Op::SToF || o.op == Op::UToF) {
    return evaluateOp(o.op, o.result, o.operand, static_cast<std::uint8_t>(Rounding::Up), o.a, 0,
                      0) == evaluateOp(o.op, o.result, o.operand,
                                       static_cast<std::uint8_t>(Rounding::Down), o.a, 0, 0);
  }
  const double x = toDouble(o.operand, o.a);
  const double y = toDouble(o.operand, o.b);
  const double z = toDouble(o.operand, o.c);
  if (std::isinf(result) && (std::isinf(x) || std::isinf(y) || std::isinf(z))) return true;
  switch (o.op) {
    case Op::FAdd: return sumIsExact(x, y) && x + y == result;
    case Op::FSub: return sumIsExact(x, -y) && x - y == result;
    case Op::FMul: return productIsExact(x, y) && x * y == result;
    case Op::FDiv: return productIsExact(result, y) && result * y == x;
    case Op::FSqrt: return productIsExact(result, result) && result * result == x;
    case Op::Fma:
    case Op::FMulAdd: return productIsExact(x, y) && sumIsExact(x * y, z) && x * y + z == result;
    case Op::FToF: return x == result;
    default: return true;
  }
}

}  // namespace

Folding foldingOf(const ConcreteOperation& operation, std::uint64_t bits, bool operandsAreExact) {
  const Op op = operation.op;
  if (op == Op::Call || op == Op::Reordered) return Folding::Never;
  if (op == Op::Eq && operation.operand.isFloat()) {
    // The views disagree about rounded values, and about zeros of opposite sign.
    const bool zeros = magnitudeBits(operation.operand, operation.a | operation.b) == 0;
    return operandsAreExact && (bits != 0 || !zeros) ? Folding::ToConstant : Folding::Never;
  }
  if (op < Op::FAdd) return Folding::ToConstant;

  const bool onlySign = op == Op::FNeg || op == Op::FAbs;
  if (!onlySign && !devicesAgree(operation, bits)) return Folding::Never;
  // Rounding to an integral value decides by the bits, as a conversion to an integer does.
  if (!operation.result.isFloat() || op == Op::FRound) return Folding::ToConstant;
  return operandsAreExact && nothingRounded(operation, bits) ? Folding::ToConstant
                                                             : Folding::ToGround;
}

}  // namespace clprove::term
