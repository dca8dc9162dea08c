#include "term/intervals/integer_range.hpp"

#include <algorithm>
#include <bit>

namespace clprove::term::intervals {
namespace {

using Wide = __int128_t;

/// Mathematical integers, which do not wrap.
struct Span {
  Wide low;
  Wide high;
};

Span unsignedSpan(const Interval& x) { return {x.unsignedLow, x.unsignedHigh}; }
Span signedSpan(const Interval& x) { return {x.signedLow, x.signedHigh}; }
Interval wrapped(Type type, Span span) { return intervals::wrapped(type, span.low, span.high); }

template <typename Operation>
Span corners(Span x, Span y, Operation operation) {
  const auto [low, high] = std::minmax({operation(x.low, y.low), operation(x.low, y.high),
                                        operation(x.high, y.low), operation(x.high, y.high)});
  return {low, high};
}

Span sum(Span x, Span y) { return {x.low + y.low, x.high + y.high}; }
Span difference(Span x, Span y) { return {x.low - y.high, x.high - y.low}; }
Span product(Span x, Span y) {
  // Only two unsigned 64-bit factors can exceed Wide, and they cover every value long before.
  constexpr Wide kLarge = Wide{1} << 63;
  if (x.high >= kLarge || y.high >= kLarge) {
    if (x.high > 1 && y.high > 1) return {0, Wide{1} << 126};
  }
  return corners(x, y, [](Wide p, Wide q) { return p * q; });
}

Interval withZeros(Type type, Interval x, unsigned zeros) {
  Interval multiples = anyInteger(type);
  multiples.trailingZeros = static_cast<std::uint8_t>(std::min(zeros, type.bits()));
  return zeros <= x.trailingZeros ? x : meet(type, x, multiples);
}

/// An operation that commutes with wrapping can be bounded from either reading of its operands.
template <typename Operation>
Interval ringResult(Type type, const Interval& a, const Interval& b, Operation operation,
                    unsigned zeros) {
  return withZeros(type,
                   meet(type, wrapped(type, operation(unsignedSpan(a), unsignedSpan(b))),
                        wrapped(type, operation(signedSpan(a), signedSpan(b)))),
                   zeros);
}

Interval truthValue(bool always, bool never) {
  return always || never ? exactly(kBool, always ? 1 : 0) : anyInteger(kBool);
}

Interval overflowing(Type type, Span exact) {
  const Span fits = signedSpan(anyInteger(type));
  return truthValue(exact.low > fits.high || exact.high < fits.low,
                    fits.low <= exact.low && exact.high <= fits.high);
}

Interval less(Span x, Span y) { return truthValue(x.high < y.low, x.low >= y.high); }

bool disjoint(Span x, Span y) { return x.high < y.low || y.high < x.low; }

bool isNoMultiple(const Interval& x, unsigned zeros) {
  const auto value = onlyValue(x);
  return value && static_cast<unsigned>(std::countr_zero(*value)) < zeros;
}

Interval equal(const Interval& a, const Interval& b) {
  return truthValue(onlyValue(a) && onlyValue(a) == onlyValue(b),
                    disjoint(unsignedSpan(a), unsignedSpan(b)) ||
                        disjoint(signedSpan(a), signedSpan(b)) ||
                        isNoMultiple(a, b.trailingZeros) || isNoMultiple(b, a.trailingZeros));
}

Wide allOnesUpTo(std::uint64_t value) { return (Wide{1} << std::bit_width(value)) - 1; }

Interval bitwiseResult(Op op, Type type, const Interval& a, const Interval& b) {
  if (op == Op::And) {
    // A mask of low bits is a remainder, which keeps the order within one period.
    const std::uint64_t mask = onlyValue(b).value_or(0);
    const bool keepsOrder = mask != 0 && (mask & (mask + 1)) == 0 &&
                            (a.unsignedLow & ~mask) == (a.unsignedHigh & ~mask);
    const Span span = keepsOrder ? Span{a.unsignedLow & mask, a.unsignedHigh & mask}
                                 : Span{0, std::min(a.unsignedHigh, b.unsignedHigh)};
    return withZeros(type, wrapped(type, span), std::max(a.trailingZeros, b.trailingZeros));
  }
  const Wide high =
      std::min(allOnesUpTo(a.unsignedHigh | b.unsignedHigh), Wide{a.unsignedHigh} + b.unsignedHigh);
  const Wide low = op == Op::Or ? std::max(a.unsignedLow, b.unsignedLow) : 0;
  return withZeros(type, wrapped(type, {low, high}), std::min(a.trailingZeros, b.trailingZeros));
}

Interval shiftResult(Op op, Type type, const Interval& a, const Interval& b) {
  const Span count{std::min<Wide>(b.unsignedLow, type.bits()),
                   std::min<Wide>(b.unsignedHigh, type.bits())};
  if (op != Op::Shl) {
    const Span span = corners(op == Op::LShr ? unsignedSpan(a) : signedSpan(a), count,
                              [](Wide value, Wide by) { return value >> by; });
    return withZeros(type, wrapped(type, span), std::max<Wide>(a.trailingZeros - count.high, 0));
  }
  const unsigned zeros = a.trailingZeros + static_cast<unsigned>(count.low);
  if (count.high > 62) return withZeros(type, anyInteger(type), zeros);
  const Span factor{Wide{1} << count.low, Wide{1} << count.high};
  return withZeros(type,
                   meet(type, wrapped(type, product(unsignedSpan(a), factor)),
                        wrapped(type, product(signedSpan(a), factor))),
                   zeros);
}

Interval quotientResult(Type type, Span x, Span y) {
  if (y.low <= 0 && 0 <= y.high) return anyInteger(type);
  return wrapped(type, corners(x, y, [](Wide p, Wide q) { return p / q; }));
}

/// A remainder has the sign of the dividend and is no larger; by zero, it is the dividend.
Interval remainderResult(Type type, Span x, Span y) {
  Span result{std::min<Wide>(x.low, 0), std::max<Wide>(x.high, 0)};
  if (y.low > 0 && -y.low < x.low && x.high < y.low) return wrapped(type, x);
  if (y.low > 0 || y.high < 0) {
    const Wide largest = std::max(-y.low, y.high) - 1;
    result = {std::max(result.low, -largest), std::min(result.high, largest)};
  }
  return wrapped(type, result);
}

Interval extremumResult(Op op, Type type, const Interval& a, const Interval& b) {
  const auto read = op == Op::SMin || op == Op::SMax ? signedSpan : unsignedSpan;
  const bool isMin = op == Op::SMin || op == Op::UMin;
  const Span span = corners(
      read(a), read(b), [&](Wide p, Wide q) { return isMin ? std::min(p, q) : std::max(p, q); });
  return meet(type, wrapped(type, span), hull(a, b));
}

Interval extractResult(Type type, unsigned from, const Interval& a) {
  const auto shifted = [&](Span x) { return wrapped(type, {x.low >> from, x.high >> from}); };
  return withZeros(type, meet(type, shifted(unsignedSpan(a)), shifted(signedSpan(a))),
                   a.trailingZeros > from ? a.trailingZeros - from : 0);
}

/// False if that leaves nothing.
bool intersect(Interval& x, const Interval& y) {
  x = {std::max(x.unsignedLow, y.unsignedLow), std::min(x.unsignedHigh, y.unsignedHigh),
       std::max(x.signedLow, y.signedLow), std::min(x.signedHigh, y.signedHigh),
       std::max(x.trailingZeros, y.trailingZeros)};
  return x.unsignedLow <= x.unsignedHigh && x.signedLow <= x.signedHigh;
}

Span multiplesWithin(Span x, unsigned zeros) {
  const Wide below = (Wide{1} << zeros) - 1;
  return {(x.low + below) & ~below, x.high & ~below};
}

}  // namespace

Interval anyInteger(Type type) {
  const auto greatest = static_cast<std::int64_t>(type.mask() >> 1);
  return {0, type.mask(), -greatest - 1, greatest, 0};
}

Interval exactly(Type type, std::uint64_t bits) {
  const std::int64_t value = signExtend(bits, type.bits());
  return {bits, bits, value, value,
          static_cast<std::uint8_t>(std::min<unsigned>(std::countr_zero(bits), type.bits()))};
}

Interval wrapped(Type type, Wide low, Wide high) {
  const std::uint64_t first = static_cast<std::uint64_t>(low) & type.mask();
  const std::uint64_t last = static_cast<std::uint64_t>(high) & type.mask();
  if (low == high) return exactly(type, first);
  Interval result = anyInteger(type);
  if (high < low || static_cast<__uint128_t>(high) - static_cast<__uint128_t>(low) > type.mask()) {
    return result;
  }
  if (first <= last) {
    result.unsignedLow = first;
    result.unsignedHigh = last;
  }
  if (signExtend(first, type.bits()) <= signExtend(last, type.bits())) {
    result.signedLow = signExtend(first, type.bits());
    result.signedHigh = signExtend(last, type.bits());
  }
  return result;
}

bool isAny(Type type, const Interval& x) {
  const Interval any = anyInteger(type);
  return x.unsignedLow == 0 && x.unsignedHigh == any.unsignedHigh && x.signedLow == any.signedLow &&
         x.signedHigh == any.signedHigh && x.trailingZeros == 0;
}

std::optional<std::uint64_t> onlyValue(const Interval& x) {
  if (x.unsignedLow != x.unsignedHigh) return std::nullopt;
  return x.unsignedLow;
}

Interval hull(const Interval& x, const Interval& y) {
  return {std::min(x.unsignedLow, y.unsignedLow), std::max(x.unsignedHigh, y.unsignedHigh),
          std::min(x.signedLow, y.signedLow), std::max(x.signedHigh, y.signedHigh),
          std::min(x.trailingZeros, y.trailingZeros)};
}

Interval meet(Type type, const Interval& x, const Interval& y) {
  Interval both = x;
  if (!intersect(both, y)) return x;
  // Each reading bounds the other.
  for (const auto read : {unsignedSpan, signedSpan}) {
    const Span span = multiplesWithin(read(both), both.trailingZeros);
    if (span.low > span.high || !intersect(both, wrapped(type, span))) return x;
  }
  return both;
}

Interval integerResult(const Node& node, Type operand, const Interval& a, const Interval& b) {
  const Type type = node.type;
  const unsigned commonZeros = std::min(a.trailingZeros, b.trailingZeros);
  switch (node.op) {
    case Op::Add: return ringResult(type, a, b, sum, commonZeros);
    case Op::Sub: return ringResult(type, a, b, difference, commonZeros);
    case Op::Mul: return ringResult(type, a, b, product, a.trailingZeros + b.trailingZeros);
    case Op::Not: return ringResult(type, exactly(type, type.mask()), a, difference, 0);
    case Op::UDiv: return quotientResult(type, unsignedSpan(a), unsignedSpan(b));
    case Op::SDiv: return quotientResult(type, signedSpan(a), signedSpan(b));
    case Op::URem:
      return withZeros(type, remainderResult(type, unsignedSpan(a), unsignedSpan(b)), commonZeros);
    case Op::SRem:
      return withZeros(type, remainderResult(type, signedSpan(a), signedSpan(b)), commonZeros);
    case Op::And:
    case Op::Or:
    case Op::Xor: return bitwiseResult(node.op, type, a, b);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return shiftResult(node.op, type, a, b);
    case Op::UMin:
    case Op::UMax:
    case Op::SMin:
    case Op::SMax: return extremumResult(node.op, type, a, b);
    case Op::UMulHigh:
      return wrapped(
          type, static_cast<Wide>(__uint128_t{a.unsignedLow} * b.unsignedLow >> type.bits()),
          static_cast<Wide>(__uint128_t{a.unsignedHigh} * b.unsignedHigh >> type.bits()));
    case Op::SMulHigh: {
      const Span span = product(signedSpan(a), signedSpan(b));
      return wrapped(type, span.low >> type.bits(), span.high >> type.bits());
    }
    case Op::PopCount:
      return wrapped(type, a.unsignedLow != 0 ? 1 : 0, std::bit_width(a.unsignedHigh));
    case Op::LeadingZeros:
      return wrapped(type, operand.bits() - std::bit_width(a.unsignedHigh),
                     operand.bits() - std::bit_width(a.unsignedLow));
    case Op::TrailingZeros:
      return wrapped(type, a.trailingZeros, operand.bits() - (a.unsignedLow != 0 ? 1 : 0));
    case Op::Eq: return equal(a, b);
    case Op::Ult: return less(unsignedSpan(a), unsignedSpan(b));
    case Op::Slt: return less(signedSpan(a), signedSpan(b));
    case Op::SAddOverflows: return overflowing(operand, sum(signedSpan(a), signedSpan(b)));
    case Op::SSubOverflows: return overflowing(operand, difference(signedSpan(a), signedSpan(b)));
    case Op::SMulOverflows: return overflowing(operand, product(signedSpan(a), signedSpan(b)));
    case Op::ZExt: return withZeros(type, wrapped(type, unsignedSpan(a)), a.trailingZeros);
    case Op::SExt: return withZeros(type, wrapped(type, signedSpan(a)), a.trailingZeros);
    case Op::Extract: return extractResult(type, node.aux, a);
    case Op::Concat: {
      const Wide scale = Wide{1} << (type.bits() - operand.bits());
      return withZeros(
          type,
          wrapped(type, sum({a.unsignedLow * scale, a.unsignedHigh * scale}, unsignedSpan(b))),
          b.trailingZeros);
    }
    default: return anyInteger(type);
  }
}

Interval constrain(Op comparison, bool outcome, bool xIsLeft, Type type, const Interval& x,
                   const Interval& other) {
  if (comparison == Op::Eq) {
    if (outcome) return meet(type, x, other);
    if (!onlyValue(other) || onlyValue(x)) return x;
    Interval result = x;
    for (const auto read : {unsignedSpan, signedSpan}) {
      const Span span = read(x);
      const Wide excluded = read(other).low;
      if (span.low == excluded) result = meet(type, result, wrapped(type, span.low + 1, span.high));
      if (span.high == excluded)
        result = meet(type, result, wrapped(type, span.low, span.high - 1));
    }
    return result;
  }
  const auto read = comparison == Op::Slt ? signedSpan : unsignedSpan;
  const Wide gap = outcome ? 1 : 0;
  Span span = read(x);
  if (xIsLeft == outcome) {
    span.high = std::min(span.high, read(other).high - gap);
  } else {
    span.low = std::max(span.low, read(other).low + gap);
  }
  return meet(type, x, wrapped(type, span));
}

}  // namespace clprove::term::intervals
