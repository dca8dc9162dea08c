#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::term {
namespace {

/// The odd one of the two doubles around an inexact sum. It rounds to a narrower type as the sum
/// does.
double sumRoundedToOdd(double a, double b) {
  const double sum = a + b;
  const double part = sum - a;
  const double error = (a - (sum - part)) + (b - part);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<std::uint64_t>(sum) % 2 != 0) return sum;
  return std::nextafter(sum, std::copysign(HUGE_VAL, error));
}

bool overflows(__int128_t exact, unsigned bits) {
  return exact != signExtend(static_cast<std::uint64_t>(exact), bits);
}

std::uint64_t signedQuotient(std::int64_t a, std::int64_t b) {
  if (b == 0) return a < 0 ? 1 : ~std::uint64_t{0};
  return b == -1 ? -static_cast<std::uint64_t>(a) : a / b;
}

std::uint64_t signedRemainder(std::int64_t a, std::int64_t b) {
  if (b == 0) return a;
  return b == -1 ? 0 : a % b;
}

/// The result may have stray bits above its width.
std::uint64_t integerOp(Op op, Type result, unsigned bits, std::uint8_t aux, std::uint64_t a,
                        std::uint64_t b, std::uint64_t c) {
  const std::int64_t sa = signExtend(a, bits);
  const std::int64_t sb = signExtend(b, bits);
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::UDiv: return b == 0 ? ~std::uint64_t{0} : a / b;
    case Op::SDiv: return signedQuotient(sa, sb);
    case Op::URem: return b == 0 ? a : a % b;
    case Op::SRem: return signedRemainder(sa, sb);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Not: return ~a;
    case Op::Shl: return b < bits ? a << b : 0;
    case Op::LShr: return b < bits ? a >> b : 0;
    case Op::AShr: return sa >> std::min<std::uint64_t>(b, bits - 1);
    case Op::UMin: return std::min(a, b);
    case Op::UMax: return std::max(a, b);
    case Op::SMin: return std::min(sa, sb);
    case Op::SMax: return std::max(sa, sb);
    case Op::UMulHigh: return static_cast<std::uint64_t>(__uint128_t{a} * b >> bits);
    case Op::SMulHigh: return static_cast<std::uint64_t>(__int128_t{sa} * sb >> bits);
    case Op::PopCount: return std::popcount(a);
    case Op::LeadingZeros: return bits - std::bit_width(a);
    case Op::TrailingZeros: return std::min<unsigned>(std::countr_zero(a), bits);
    case Op::Eq: return a == b;
    case Op::Ne: return a != b;
    case Op::Ult: return a < b;
    case Op::Ule: return a <= b;
    case Op::Slt: return sa < sb;
    case Op::Sle: return sa <= sb;
    case Op::SAddOverflows: return overflows(__int128_t{sa} + sb, bits);
    case Op::SSubOverflows: return overflows(__int128_t{sa} - sb, bits);
    case Op::SMulOverflows: return overflows(__int128_t{sa} * sb, bits);
    case Op::Ite: return a != 0 ? b : c;
    case Op::ZExt:
    case Op::Bitcast: return a;
    case Op::SExt: return sa;
    case Op::Extract: return a >> aux;
    case Op::Concat: return a << (result.bits() - bits) | b;
    default: throw std::logic_error("a leaf is not an operation");
  }
}

double roundToIntegral(double x, Rounding rounding) {
  switch (rounding) {
    case Rounding::TowardZero: return std::trunc(x);
    case Rounding::Up: return std::ceil(x);
    case Rounding::Down: return std::floor(x);
    case Rounding::NearestAway: return std::round(x);
    case Rounding::NearestEven: break;
  }
  return std::nearbyint(x);
}

std::uint64_t saturate(double x, Type to, bool isSigned) {
  if (std::isnan(x)) return 0;
  const double limit = std::ldexp(1.0, static_cast<int>(to.bits()) - (isSigned ? 1 : 0));
  if (x >= limit) return isSigned ? to.mask() >> 1 : to.mask();
  if (!isSigned) return x > 0 ? static_cast<std::uint64_t>(x) : 0;
  return static_cast<std::int64_t>(std::max(x, -limit)) & to.mask();
}

/// Rounding first to double and then to a narrower type is harmless for one basic operation, and
/// for a fused one on halves.
std::uint64_t floatOp(Op op, Type result, Type operand, std::uint8_t aux, std::uint64_t a,
                      std::uint64_t b, std::uint64_t c) {
  const double x = toDouble(operand, a);
  const double y = toDouble(operand, b);
  const double z = toDouble(operand, c);
  const auto rounding = static_cast<Rounding>(aux);
  switch (op) {
    case Op::FAdd: return fromDouble(result, x + y);
    case Op::FSub: return fromDouble(result, x - y);
    case Op::FMul: return fromDouble(result, x * y);
    case Op::FDiv: return fromDouble(result, x / y);
    case Op::FSqrt: return fromDouble(result, std::sqrt(x));
    case Op::FNeg: return a ^ signBit(operand);
    case Op::FAbs: return magnitudeBits(operand, a);
    case Op::Fma:
      if (result.bits() == 16) return fromDouble(result, sumRoundedToOdd(x * y, z));
      if (result != kF32) return fromDouble(result, std::fma(x, y, z));
      return fromDouble(
          result, std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)));
    case Op::FMulAdd: return fromDouble(result, toDouble(result, fromDouble(result, x * y)) + z);
    case Op::FMin: return y < x || std::isnan(x) ? b : a;
    case Op::FMax: return x < y || std::isnan(x) ? b : a;
    case Op::FRound: return fromDouble(result, roundToIntegral(x, rounding));
    case Op::FEq: return x == y;
    case Op::FLt: return x < y;
    case Op::FLe: return x <= y;
    case Op::FIsNan: return std::isnan(x);
    case Op::FToF: return result == operand ? a : fromDouble(result, x, rounding);
    case Op::FToS:
    case Op::FToSSat: return saturate(x, result, true);
    case Op::FToU:
    case Op::FToUSat: return saturate(x, result, false);
    default: throw std::logic_error("not a float operation");
  }
}

}  // namespace

std::uint64_t evaluateOp(Op op, Type result, Type operand, std::uint8_t aux, std::uint64_t a,
                         std::uint64_t b, std::uint64_t c) {
  if (op < Op::FAdd) return integerOp(op, result, operand.bits(), aux, a, b, c) & result.mask();
  switch (op) {
    case Op::SToF:
    case Op::UToF: {
      const bool negative = op == Op::SToF && signExtend(a, operand.bits()) < 0;
      return fromDyadic(result, {negative, negative ? -a & operand.mask() : a, 0},
                        static_cast<Rounding>(aux));
    }
    case Op::Reordered: return a;
    case Op::Call: return evaluateFunction(static_cast<Function>(aux), result, operand, a, b, c);
    default: return floatOp(op, result, operand, aux, a, b, c);
  }
}

}  // namespace clprove::term
