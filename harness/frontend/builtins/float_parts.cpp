#include <cmath>
#include <limits>

#include "frontend/builtins/table.hpp"
#include "term/float_bits.hpp"

namespace clprove::frontend::builtins {
namespace {

using term::Function;
using term::kI32;
using term::Rounding;

struct Format {
  explicit Format(Type type)
      : fractionBits(term::fractionBits(type)),
        exponentBits(type.bits() - 1 - fractionBits),
        bias((1U << (exponentBits - 1)) - 1),
        magnitudeMask(type.mask() >> 1),
        fractionMask(magnitudeMask >> exponentBits) {}

  unsigned fractionBits;
  unsigned exponentBits;
  std::uint64_t bias;
  std::uint64_t magnitudeMask;
  std::uint64_t fractionMask;
};

Reg magnitudeBits(Code& code, Reg a) {
  return code.applyConstant(Op::And, code.bitsOf(a), Format(code.type(a)).magnitudeMask);
}

Reg isZero(Code& code, Reg a) { return code.testConstant(Op::Eq, magnitudeBits(code, a), 0); }

Reg copySign(Code& code, Reg magnitude, Reg sign) {
  const Reg size = code.apply(Op::FAbs, magnitude);
  return code.ite(code.isNegative(code.bitsOf(sign)), code.apply(Op::FNeg, size), size);
}

/// `value`, unless one of `floats` is a denormal that a device may take for zero.
Reg unlessFlushed(Code& code, Reg value, const Lanes& floats) {
  const Type type = code.type(floats[0]);
  if (type == term::kF64) return value;
  Reg denormal = code.constant(term::kBool, 0);
  for (const Reg a : floats) {
    const Reg belowMagnitude = code.applyConstant(Op::Sub, magnitudeBits(code, a), 1);
    denormal = code.either(denormal,
                           code.testConstant(Op::Ult, belowMagnitude, Format(type).fractionMask));
  }
  return code.definedIf(code.negate(denormal), value, floats);
}

/// A finite float other than zero, as 1.fraction times 2 to the exponent.
struct Normalized {
  Reg fraction;
  Reg exponent;  ///< In 32 bits.
};

Normalized withoutDenormal(Code& code, Reg a) {
  const Format format(code.type(a));
  const Reg magnitude = magnitudeBits(code, a);
  const Reg zeros =
      code.applyConstant(Op::UMax, code.apply(Op::LeadingZeros, magnitude), format.exponentBits);
  const Reg shift = code.applyConstant(Op::Sub, zeros, format.exponentBits);
  const Reg shifted = code.apply(Op::Shl, magnitude, shift);
  const Reg biased =
      code.apply(Op::Sub, code.applyConstant(Op::LShr, shifted, format.fractionBits), shift);
  return {code.applyConstant(Op::And, shifted, format.fractionMask),
          code.resize(code.applyConstant(Op::Sub, biased, format.bias), kI32, true)};
}

Reg integerExponent(Code& code, const Lane& x) {
  const Reg least = code.constant(kI32, 0x80000000);
  const Reg greatest = code.constant(kI32, 0x7fffffff);
  const Reg ofZero =
      code.ite(code.deviceTrait("FP_ILOGB0 is -INT_MAX"), code.constant(kI32, 0x80000001), least);
  const Reg ofNan = code.ite(code.deviceTrait("FP_ILOGBNAN is INT_MIN"), least, greatest);
  const Reg ofNonZero = code.ite(code.isFinite(x.a), withoutDenormal(code, x.a).exponent,
                                 code.ite(code.isNan(x.a), ofNan, greatest));
  return unlessFlushed(code, code.ite(isZero(code, x.a), ofZero, ofNonZero), {x.a});
}

Reg floatExponent(Code& code, const Lane& x) {
  const Reg ofZero = code.floatLike(x.a, -std::numeric_limits<double>::infinity());
  const Reg exponent = code.compute(Op::SToF, x.result, {withoutDenormal(code, x.a).exponent});
  const Reg ofNonZero = code.ite(code.isFinite(x.a), exponent, code.apply(Op::FAbs, x.a));
  return unlessFlushed(code, code.ite(isZero(code, x.a), ofZero, ofNonZero), {x.a});
}

Reg nextAfter(Code& code, const Lane& x) {
  const Reg bits = code.bitsOf(x.a);
  const Reg growing = code.test(Op::Ne, code.test(Op::FLt, x.a, x.b), code.isNegative(bits));
  const Reg stepped =
      code.ite(growing, code.applyConstant(Op::Add, bits, 1), code.applyConstant(Op::Sub, bits, 1));
  const Reg leavingZero = copySign(code, code.constant(x.result, 1), x.b);
  const Reg moved = code.ite(isZero(code, x.a), leavingZero, code.bitcast(stepped, x.result));
  const Reg staysAtTarget = code.either(code.isNan(x.b), code.test(Op::FEq, x.a, x.b));
  const Reg next = code.ite(code.isNan(x.a), x.a, code.ite(staysAtTarget, x.b, moved));
  return unlessFlushed(code, next, {x.a, x.b, next});
}

Reg quietNan(Code& code, const Lane& x) {
  const Format format(x.result);
  const Reg payload = code.unspecified(code.resize(x.a, Type::integer(x.result.bits())), {});
  const std::uint64_t quiet = format.magnitudeMask & ~(format.fractionMask >> 1);
  return code.twoViews(code.constant(x.result, quiet),
                       code.bitcast(code.applyConstant(Op::Or, payload, quiet), x.result));
}

/// What a function returns, and what it stores through its last argument.
struct TwoResults {
  Reg returned;
  Reg stored;
};

TwoResults fractionAndExponent(Code& code, const Lane& x) {
  const Format format(x.result);
  const Normalized parts = withoutDenormal(code, x.a);
  const Reg signBit = code.applyConstant(Op::And, code.bitsOf(x.a), ~format.magnitudeMask);
  const Reg half = code.applyConstant(Op::Or, signBit, (format.bias - 1) << format.fractionBits);
  const Reg fraction = code.bitcast(code.either(half, parts.fraction), x.result);
  const Reg exponent = code.applyConstant(Op::Add, parts.exponent, 1);
  const Reg splits = code.both(code.isFinite(x.a), code.negate(isZero(code, x.a)));
  return {unlessFlushed(code, code.ite(splits, fraction, x.a), {x.a}),
          unlessFlushed(code, code.ite(splits, exponent, code.constant(kI32, 0)), {x.a})};
}

TwoResults fractionAndFloor(Code& code, const Lane& x) {
  const Reg floor = code.round(x.a, Rounding::Down);
  const int precision = static_cast<int>(Format(x.result).fractionBits) + 1;
  const Reg belowOne = code.floatLike(x.a, 1 - std::ldexp(1.0, -precision));
  const Reg zero = code.floatLike(x.a, 0);
  const Reg rest = code.apply(Op::FSub, x.a, floor);
  // Only rounding can make the rest 1, so over the reals it stands as it is.
  const Reg ofNumber = code.ite(code.test(Op::FLt, rest, code.floatLike(x.a, 1)), rest, belowOne);
  const Reg keeps = code.either(code.isNan(x.a), code.test(Op::FEq, x.a, zero));
  return {code.ite(code.isInfinite(x.a), copySign(code, zero, x.a), code.ite(keeps, x.a, ofNumber)),
          floor};
}

TwoResults fractionAndWhole(Code& code, const Lane& x) {
  const Reg whole = code.round(x.a, Rounding::TowardZero);
  const Reg signedZero = copySign(code, code.floatLike(x.a, 0), x.a);
  return {code.ite(code.test(Op::FEq, x.a, whole), signedZero, code.apply(Op::FSub, x.a, whole)),
          whole};
}

TwoResults sineAndCosine(Code& code, const Lane& x) {
  return {code.call(Function::Sin, {x.a}), code.call(Function::Cos, {x.a})};
}

/// The sign and the low seven bits of the quotient are promised; proofs use neither.
TwoResults remainderAndQuotient(Code& code, const Lane& x) {
  const Reg remainder = code.call(Function::Remainder, {x.a, x.b});
  const Reg a = code.convertFloat(x.a, term::kF64);
  const Reg b = code.convertFloat(x.b, term::kF64);
  const Reg reduced =
      code.call(Function::Fmod, {a, code.apply(Op::FMul, b, code.floatLike(b, 128))});
  const Reg multiple = code.apply(Op::FSub, reduced, code.convertFloat(remainder, term::kF64));
  const Reg quotient = code.compute(
      Op::FToSSat, kI32, {code.round(code.apply(Op::FDiv, multiple, b), Rounding::NearestEven)});
  return {remainder, code.unspecified(code.applyConstant(Op::SRem, quotient, 128), {x.a, x.b})};
}

/// Gamma is negative between each odd negative integer and the next, and has poles at the integers.
TwoResults logGammaAndSign(Code& code, const Lane& x) {
  const Reg floor = code.round(x.a, Rounding::Down);
  const Reg half = code.apply(Op::FMul, floor, code.floatLike(x.a, 0.5));
  const Reg isEven = code.test(Op::FEq, half, code.round(half, Rounding::Down));
  const auto number = [&](int value) { return code.constant(kI32, value); };
  const Reg ofNegative =
      code.ite(code.test(Op::FEq, x.a, floor), number(0), code.ite(isEven, number(1), number(-1)));
  const Reg sign = code.ite(code.test(Op::FLt, code.floatLike(x.a, 0), x.a), number(1), ofNegative);
  return {code.call(Function::Lgamma, {x.a}), code.definedIf(code.isFinite(x.a), sign, {x.a})};
}

void addWithPointer(Table& table, const char* name, const char* shape,
                    TwoResults (*lowering)(Code&, const Lane&)) {
  table.add(name, shape, [lowering](Code& code, const Use& use) {
    Lanes returned;
    Lanes stored;
    for (unsigned i = 0; i < use.resultLanes; ++i) {
      const TwoResults results = lowering(code, use.lane(i));
      returned.push_back(results.returned);
      stored.push_back(results.stored);
    }
    code.storeLanes(use.pointer(use.arguments.size() - 1), stored, use.parameters.back().bytes());
    return returned;
  });
}

}  // namespace

void addFloatPartFunctions(Table& table) {
  table.addLanewise("copysign", "ff",
                    [](Code& code, const Lane& x) { return copySign(code, x.a, x.b); });
  table.addLanewise("ilogb", "f", integerExponent);
  table.addLanewise("logb", "f", floatExponent);
  table.addLanewise("nextafter", "ff", nextAfter);
  table.addLanewise("nan", "i", quietNan);
  addWithPointer(table, "frexp", "fp", fractionAndExponent);
  addWithPointer(table, "fract", "fp", fractionAndFloor);
  addWithPointer(table, "modf", "fp", fractionAndWhole);
  addWithPointer(table, "sincos", "fp", sineAndCosine);
  addWithPointer(table, "remquo", "ffp", remainderAndQuotient);
  addWithPointer(table, "lgamma_r", "fp", logGammaAndSign);
}

}  // namespace clprove::frontend::builtins
