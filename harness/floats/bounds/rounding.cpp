// What a device adds to the error at each operation. Floats and doubles round to nearest; halves
// may also round toward zero.
#include <cmath>

#include "floats/bounds/estimate.hpp"

namespace clprove::floats {

namespace {

double basicUlps(Type type) { return type == term::kF16 ? 1 : 0.5; }

bool isPowerOfTwo(const Estimate& x) {
  return x.error.isZero() && x.exact.numbers.isPoint() && x.quantum == x.exact.numbers.magnitude();
}

/// Whether each value of an operation on operands with no error is a number of the type.
bool isRepresentable(Type type, const Estimate& x) {
  const term::Format format(type);
  return x.error.isZero() && x.quantum >= format.smallestNormal &&
         x.exact.numbers.magnitude() <= std::min(format.largest, 2 * x.quantum / format.epsilon);
}

/// A device's values are numbers of the type, whatever the exact ones are.
FloatRange withinFormat(Type type, FloatRange range) {
  range.numbers = meet(range.numbers, RealRange::around(term::Format(type).largest));
  return range;
}

Estimate ofExtremum(const Node& node, const Estimate& a, const Estimate& b) {
  Estimate result = either(a, b);
  result.exact = exactResult(node, a.exact, b.exact, {});
  result.gap = 0;
  result.pool = {};
  // x + r * |x| rises with x, so a relative error passes through.
  if (result.error.root != 0 || result.error.relative >= 1)
    result.error = {.absolute = std::max(a.absoluteError(), b.absoluteError())};
  if (result.overflow < kNoBound) result.error.absolute = kNoBound;
  return result;
}

Estimate ofIntegral(const Node& node, const Estimate& x) {
  Estimate result{.exact = exactResult(node, x.exact, {}, {}), .quantum = 1};
  if (!x.isAccurate()) return result;
  const bool isSettled = exactResult(node, hull(x.exact, x.device), {}, {}).numbers.isPoint();
  result.error = x.error.isZero() || isSettled
                     ? ErrorBound{}
                     : ErrorBound{.absolute = x.absoluteError() + 1}.raised();
  return result;
}

}  // namespace

Estimate Rounder::round(Type type, Estimate x, double ulps, bool mayFlush) const {
  x.coversFlush = mayFlush;
  if (!isOn || isRepresentable(type, x)) return x;
  const term::Format format(type);
  const Wide unit = Wide{ulps} * format.epsilon;
  ErrorBound& error = x.error;
  const Wide least = x.exact.numbers.least();
  if (!(least * (1 - error.ratioFrom(least)) > 2 * format.smallestNormal) &&
      x.quantum < format.smallestNormal) {
    const Wide spacing = Wide{format.smallestNormal} * format.epsilon;
    error.absolute +=
        std::max(ulps, 1.0) * spacing + (mayFlush && format.mayFlush() ? format.smallestNormal : 0);
  }
  error = ErrorBound{error.relative + unit * (1 + error.relative), error.root * (1 + unit),
                     error.absolute * (1 + unit)}
              .raised();
  const Wide size = x.exact.numbers.magnitude();
  if (!(size + error.upTo(size) <= format.largest)) {
    const bool keepsSign = error.ratioFrom(format.largest / 2) < 0.5 && type != term::kF16;
    x.overflow = std::min<Wide>(x.overflow, format.largest / 2);
    // A half that is rounded toward zero stays finite.
    if (!keepsSign) error.absolute = kNoBound;
  }
  return x;
}

Estimate Rounder::apply(const Node& node, Type operand, Estimate a, Estimate b, Estimate c) const {
  const Type type = node.type;
  const bool hasInteger = node.op == Op::Call && takesInteger(term::Function{node.aux});
  // Conversions keep the denormals of halves.
  const bool keepsDenormals = node.op == Op::FToF && operand == term::kF16;
  if (isOn && !keepsDenormals) {
    a = asOperand(operand, a);
    if (node.b != kNone && !hasInteger) b = asOperand(operand, b);
    if (node.c != kNone) c = asOperand(operand, c);
  }
  Estimate result;
  bool rounds = true;
  const auto finish = [&](const Estimate& unrounded, double ulps) {
    rounds = ulps != 0 && !isRepresentable(type, unrounded);
    return round(type, unrounded, ulps);
  };
  const auto multiply = [&] {
    return finish(unroundedProduct(a, b, node.a == node.b),
                  isPowerOfTwo(a) || isPowerOfTwo(b) ? 0 : basicUlps(type));
  };
  const auto add = [&](const Estimate& x, const Estimate& y) {
    const auto isNothing = [](const Estimate& z) { return z.device == FloatRange::only(0); };
    return finish(unroundedSum(x, y), isNothing(x) || isNothing(y) ? 0 : basicUlps(type));
  };
  switch (node.op) {
    case Op::FAdd: result = add(a, b); break;
    case Op::FSub: result = add(a, -b); break;
    case Op::FMul: result = multiply(); break;
    case Op::Fma:
      result = finish(unroundedSum(unroundedProduct(a, b, node.a == node.b), c), basicUlps(type));
      break;
    case Op::FMulAdd: {
      // The bound for two roundings holds for one too.
      const Estimate product = multiply();
      const bool roundsProduct = rounds;
      result = finish(unroundedSum(product, c), basicUlps(type));
      rounds |= roundsProduct;
      break;
    }
    case Op::FDiv:
      result =
          finish(unroundedProduct(a, unroundedReciprocal(b)), std::max(allowedUlps(node), 0.5));
      result.exact = exactResult(node, a.exact, b.exact, {});
      rounds = !isPowerOfTwo(b);
      break;
    case Op::FSqrt:
    case Op::Call:
      result = finish(unroundedCall(node, a, b), std::max(allowedUlps(node), 0.5));
      break;
    case Op::FToF: {
      const bool widens = type.bits() > operand.bits() || type == operand;
      const double ulps = term::Rounding{node.aux} == term::Rounding::NearestEven ? 0.5 : 1;
      result = widens ? a : round(type, a, ulps, type != term::kF16);
      // A rounding toward zero stays finite.
      if (ulps == 1 && result.overflow < a.overflow) result.error.absolute = kNoBound;
      result.coversFlush = widens || type != term::kF16;
      result.gap = 0;
      rounds = !widens && !isRepresentable(type, a);
      break;
    }
    default:
      rounds = false;
      result = node.op == Op::FNeg     ? -a
               : node.op == Op::FAbs   ? a
               : node.op == Op::FRound ? ofIntegral(node, a)
                                       : ofExtremum(node, a, b);
      if (node.op == Op::FAbs) result.exact = exactResult(node, a.exact, {}, {});
  }
  result.pool = {};
  result.rounds = rounds || a.rounds || b.rounds || c.rounds;
  const FloatRange device = isOn ? deviceResult(node, operand, a.device, b.device, c.device)
                                 : exactResult(node, a.device, b.device, c.device);
  result.device = isOn ? withinFormat(type, device) : device;
  const bool inheritsInfinity =
      a.device.mayBeInfinite() || b.device.mayBeInfinite() || c.device.mayBeInfinite();
  result.isCalm = a.isCalm && b.isCalm && c.isCalm && !device.mayBeNan &&
                  device.numbers.magnitude() < term::kInfinite &&
                  (!device.mayBeInfinite() || inheritsInfinity);
  return result;
}

Estimate Rounder::fromInteger(const Node& node, const FloatRange& range, bool isStable) const {
  Estimate whole = exactly(range);
  whole.quantum = 1;
  const bool isNearest = term::Rounding{node.aux} == term::Rounding::NearestEven;
  Estimate result = round(node.type, whole, isNearest ? basicUlps(node.type) : 1);
  result.rounds = !isRepresentable(node.type, whole);
  if (isOn) result.device = withinFormat(node.type, rounded(node.type, range));
  result.isCalm = !result.device.mayBeSpecial();
  if (!isStable) result.error.absolute = kNoBound;
  return result;
}

/// In any order, n summands are off by at most ((1 + u)^(n - 1) - 1) times the sum of their sizes.
Estimate Rounder::addInAnyOrder(Type type, term::Reordering kind, const Estimate& a,
                                const Estimate& b, double depth) const {
  const term::Format format(type);
  Pool pool{kind};
  std::array<Estimate, 2> parts{a, b};
  for (Estimate& part : parts) {
    if (part.pool.kind != kind) {
      if (isOn) part = asOperand(type, part);
      part.pool = {kind, 1, hull(part.device.numbers, {}), part.device.numbers, part.error};
    }
    part.error = part.pool.error;
    pool.count += part.pool.count;
    pool.masses = pool.masses + part.pool.masses;
  }
  Estimate sum = unroundedSum(parts[0], parts[1]);
  pool.error = sum.error;
  const Wide steps = isOn ? std::min(pool.count - 1, depth) * basicUlps(type) * format.epsilon : 0;
  const Wide mass = Wide{pool.masses.high} - pool.masses.low;
  const bool isSound = steps < 0.25 && (!isOn || 2 * mass < format.largest) &&
                       sum.overflow == kNoBound && !a.device.mayBeSpecial() &&
                       !b.device.mayBeSpecial();
  if (!isSound)
    return {.exact = sum.exact,
            .pool = {kind, pool.count, RealRange::all(), RealRange::all(), {.absolute = kNoBound}}};

  const bool isExact = sum.error.isZero() && sum.quantum >= format.smallestNormal &&
                       mass <= 2 * sum.quantum / format.epsilon;
  const Wide ratio = isExact ? 0 : steps / (1 - steps);
  const Wide flushes =
      isExact || !isOn || !format.mayFlush() ? 0 : 2 * pool.count * format.smallestNormal;
  if (pool.masses.low == 0 || pool.masses.high == 0) {
    sum.error = {sum.error.relative + ratio * (1 + sum.error.relative),
                 sum.error.root * (1 + ratio), sum.error.absolute * (1 + ratio)};
  } else {
    sum.error.absolute += ratio * mass;
  }
  sum.error.absolute += flushes;
  sum.error = sum.error.raised();
  const auto slack = static_cast<double>(2 * (ratio * mass + flushes));
  pool.total = parts[0].pool.total + parts[1].pool.total;
  const RealRange signs{pool.masses.low == 0 ? 0 : -term::kInfinite,
                        pool.masses.high == 0 ? 0 : term::kInfinite};
  sum.device = FloatRange::of(meet(pool.total + RealRange::around(slack), signs));
  sum.pool = pool;
  sum.rounds = !isExact || a.rounds || b.rounds;
  sum.isCalm = a.isCalm && b.isCalm;
  sum.coversFlush = true;
  return sum;
}

}  // namespace clprove::floats
