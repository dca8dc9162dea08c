// How errors pass through sums, products and quotients.
#include "floats/bounds/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace clprove::floats {

namespace {

constexpr Wide kRoomForRounding = 1 + 0x1p-48L;

bool isOfOneSign(const FloatRange& a, const FloatRange& b) {
  return (a.low() >= 0 && b.low() >= 0) || (a.high() <= 0 && b.high() <= 0);
}

bool isNeverZero(const Estimate& x) { return x.exact.numbers.least() > 0 && x.relativeError() < 1; }

ErrorBound larger(const ErrorBound& a, const ErrorBound& b) {
  return {std::max(a.relative, b.relative), std::max(a.root, b.root),
          std::max(a.absolute, b.absolute)};
}

/// As a relative error, where that gives little away.
ErrorBound forProduct(const Estimate& x) {
  const RealRange range = x.exact.numbers;
  const Wide ratio = x.relativeError();
  const bool isClose =
      range.magnitude() <= 4 * range.least() || ratio <= 2 * x.error.relative + 0x1p-60;
  return isClose && range.least() > 0 ? ErrorBound{ratio} : x.error;
}

/// What the error of `x` adds to that of its sum with `other`, which may cancel it.
ErrorBound underCancellation(const Estimate& x, const Estimate& other) {
  const Wide own = x.exact.numbers.magnitude();
  const Wide theirs = other.exact.numbers.magnitude();
  // |x| <= |x + other| + |other|
  const bool outweighs = own > (other.exact.numbers.isPoint() ? 2 : 0x1p20) * theirs;
  if (outweighs) return {x.error.relative, x.error.root, x.error.upTo(theirs)};
  return {.absolute = x.error.upTo(own)};
}

}  // namespace

Wide ErrorBound::upTo(Wide size) const {
  return (times(relative, size) + (root == 0 ? 0 : times(root, std::sqrt(size))) + absolute) *
         kRoomForRounding;
}

Wide ErrorBound::ratioFrom(Wide size) const {
  return (relative + (root == 0 ? 0 : root / std::sqrt(size)) +
          (absolute == 0 ? 0 : absolute / size)) *
         kRoomForRounding;
}

ErrorBound ErrorBound::raised() const {
  if (!exists()) return {.absolute = kNoBound};
  return {relative * kRoomForRounding, root * kRoomForRounding, absolute * kRoomForRounding};
}

Estimate exactly(const FloatRange& range) {
  return {.exact = range, .device = range, .error = {}, .rounds = false, .isCalm = true};
}

Estimate either(const Estimate& a, const Estimate& b) {
  const auto gapOf = [](const Estimate& x) {
    return x.exact.numbers == RealRange{} && x.device.numbers == RealRange{} ? term::kInfinite
                                                                             : x.gap;
  };
  Estimate both{.exact = hull(a.exact, b.exact),
                .device = hull(a.device, b.device),
                .error = larger(a.error, b.error),
                .overflow = std::min(a.overflow, b.overflow),
                .gap = std::min(gapOf(a), gapOf(b)),
                .quantum = std::min(a.quantum, b.quantum),
                .rounds = a.rounds || b.rounds,
                .isCalm = a.isCalm && b.isCalm,
                .coversFlush = a.coversFlush && b.coversFlush};
  if (a.pool.count == 0 && b.pool.count == 0) return both;
  const term::Reordering kind = std::max(a.pool.kind, b.pool.kind);
  const auto poolOf = [&](const Estimate& x) {
    return x.pool.kind == kind
               ? x.pool
               : Pool{kind, 1, hull(x.device.numbers, {}), x.device.numbers, x.error};
  };
  both.pool = {kind, std::max(poolOf(a).count, poolOf(b).count),
               hull(poolOf(a).masses, poolOf(b).masses), hull(poolOf(a).total, poolOf(b).total),
               larger(poolOf(a).error, poolOf(b).error)};
  return both;
}

Estimate operator-(Estimate x) {
  x.exact = -x.exact;
  x.device = -x.device;
  x.pool.masses = -x.pool.masses;
  x.pool.total = -x.pool.total;
  return x;
}

Estimate asOperand(Type type, Estimate x) {
  const term::Format format(type);
  const bool mayBeDenormal = x.device.numbers.least() < format.smallestNormal &&
                             x.quantum < format.smallestNormal && x.gap < format.smallestNormal;
  if (format.mayFlush() && mayBeDenormal && !x.coversFlush) {
    x.error.absolute += format.smallestNormal;
    x.error = x.error.raised();
    x.device = flushed(type, x.device);
  }
  x.coversFlush = true;
  return x;
}

Estimate unroundedSum(const Estimate& a, const Estimate& b) {
  Estimate sum{.exact = exactResult({Op::FAdd}, a.exact, b.exact, {}),
               .quantum = std::min(a.quantum, b.quantum)};
  const bool isAlike = isOfOneSign(a.exact, b.exact);
  if (isAlike || isOfOneSign(FloatRange::of(a.exact.numbers), FloatRange::of(b.exact.numbers))) {
    // The roots add up by the Cauchy-Schwarz inequality.
    const Wide root = a.error.root + b.error.root == 0 ? 0 : std::hypot(a.error.root, b.error.root);
    sum.error = {std::max(a.error.relative, b.error.relative), root,
                 a.error.absolute + b.error.absolute};
  } else {
    const ErrorBound x = underCancellation(a, b);
    const ErrorBound y = underCancellation(b, a);
    sum.error = {x.relative + y.relative, x.root + y.root, x.absolute + y.absolute};
  }
  sum.overflow = std::min(a.overflow, b.overflow);
  if (sum.overflow < kNoBound && !isAlike) {
    const Estimate& other = a.overflow < b.overflow ? b : a;
    const bool isOutweighed = other.overflow == kNoBound && !other.exact.mayBeInfinite() &&
                              other.exact.numbers.magnitude() < sum.overflow / 2;
    sum.overflow /= 2;
    if (!isOutweighed) sum.error.absolute = kNoBound;
  }
  sum.error = sum.error.raised();
  return sum;
}

Estimate unroundedProduct(const Estimate& a, const Estimate& b, bool isSquare) {
  Estimate product{
      .exact = exactResult({.op = Op::FMul, .b = isSquare ? 0U : 1U}, a.exact, b.exact, {}),
      .quantum = static_cast<double>(times(a.quantum, b.quantum))};
  const ErrorBound x = forProduct(a);
  const ErrorBound y = forProduct(b);
  const Wide sizeA = a.exact.numbers.magnitude();
  const Wide sizeB = b.exact.numbers.magnitude();
  const Wide restA = ErrorBound{0, x.root, x.absolute}.upTo(sizeA);
  const Wide restB = ErrorBound{0, y.root, y.absolute}.upTo(sizeB);
  ErrorBound& error = product.error;
  error = {x.relative + y.relative + times(x.relative, y.relative), 0, times(restA, restB)};
  if (isSquare) {
    error.root = 2 * times(restA, 1 + x.relative);
    product.overflow = a.overflow < 1 ? 0 : a.overflow;
  } else {
    for (const auto& [own, theirs, size] : {std::tuple(x, y, sizeB), std::tuple(y, x, sizeA)}) {
      if (own.root != 0) error.root += times(own.root, std::sqrt(size) * (1 + theirs.relative));
      error.absolute += times(own.absolute, size * (1 + theirs.relative));
    }
    for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      if (!own->exact.mayBeInfinite() && own->overflow == kNoBound) continue;
      if (!isNeverZero(*other)) error.absolute = kNoBound;
      product.overflow =
          std::min(product.overflow, own->overflow * other->exact.numbers.least() / 2);
    }
  }
  error = error.raised();
  return product;
}

Estimate unroundedReciprocal(const Estimate& x) {
  Estimate inverse{.exact = exactResult({Op::FDiv}, FloatRange::only(1), x.exact, {})};
  if (!isNeverZero(x)) return inverse;
  const Wide ratio = x.relativeError();
  // A divisor that has overflowed gives 0.
  inverse.error = ErrorBound{ratio / (1 - ratio), 0, 1 / x.overflow}.raised();
  return inverse;
}

}  // namespace clprove::floats
