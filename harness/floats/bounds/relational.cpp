// Narrows estimates by the Relations between operands.
#include <cmath>

#include "floats/bounds/analysis.hpp"

namespace clprove::floats {

Analysis::Id Analysis::related(Scope& scope, Term term, Id plain) {
  const Node& node = store_.node(term);
  const term::Format format(node.type);
  const auto holds = [&](Term condition) {
    const Estimate& truth = estimates_[find(scope, condition)];
    return truth.exact.numbers.low == 1 && truth.device.numbers.low == 1;
  };
  const auto includes = [&](Op op, Term whole, Term part) {
    return relations_.includes(op, op == Op::FMax ? relations_.withoutRepair(whole) : whole, part,
                               holds);
  };
  if (node.op == Op::FSub) {
    // An operand may have been flushed where it was compared, but not where it is subtracted.
    const FloatRange exact{{-term::kInfinite, 0}, true, true, false};
    const FloatRange device{
        {-term::kInfinite, format.mayFlush() ? 2 * format.smallestNormal : 0}, true, true, false};
    if (includes(Op::FMax, node.b, node.a) || includes(Op::FMin, node.a, node.b))
      return narrowed(plain, exact, device);
    if (includes(Op::FMin, node.b, node.a) || includes(Op::FMax, node.a, node.b))
      return narrowed(plain, -exact, -device);
    if (const Node& whole = store_.node(node.b); whole.op == Op::FRound && whole.a == node.a) {
      const FloatRange fraction{
          {term::Rounding{whole.aux} == term::Rounding::Down ? 0.0 : -1.0, 1}, true, false, false};
      return narrowed(plain, fraction,
                      {hull(fraction.numbers, {-device.numbers.high, 0}), true, false, false});
    }
  }
  const bool mayNormalize =
      (node.op == Op::FMul || node.op == Op::FDiv) && store_.has(term, term::kHasPartial);
  if (const auto norm = mayNormalize ? relations_.asNormalized(node) : std::nullopt) {
    // An element whose square may underflow is small beside any radicand that has not.
    const double least = estimates_[find(scope, norm->radicand)].device.low();
    const double size = (1 + 32 * format.epsilon) / std::sqrt(std::min(norm->weight, 1.0));
    const FloatRange bounded{RealRange::around(size), true, false, false};
    if (least >= 4 * format.smallestNormal * std::max(norm->weight, 1.0))
      return narrowed(plain, bounded, bounded);
  }
  if (node.op == Op::FDiv) {
    const Estimate& divisor = estimates_[find(scope, node.b)];
    const auto size = [&] { return store_.verbatim(Op::FAbs, node.type, node.a); };
    const bool isShare =
        divisor.device.low() >= 4 * format.smallestNormal && divisor.exact.low() > 0 &&
        (includes(Op::FAdd, node.b, node.a) ||
         (store_.node(node.b).op != Op::FAdd &&
          relations_.includes(
              Op::FMax, node.b,
              estimates_[plain].exact.low() >= 0 && estimates_[plain].device.low() >= 0 ? node.a
                                                                                        : size(),
              holds)));
    const FloatRange share{RealRange::around(1), true, false, false};
    // A fused product is a summand before it is rounded.
    if (isShare)
      return narrowed(plain, share, rounded(node.type, share, 2 * allowedUlps(node) + 2));
  }
  const bool isSum = node.op == Op::FAdd || node.op == Op::Fma || node.op == Op::FMulAdd;
  const RealRange values = estimates_[plain].device.numbers;
  if (isSum && scope.parent == nullptr && store_.has(term, term::kHasPartial) && values.low >= 0 &&
      values.low < 0.5)
    return withPeak(term, plain, 2);
  return plain;
}

void Analysis::findPeak(Term sum) {
  constexpr std::size_t kMostSummands = 1 << 22;
  if (!store_.has(sum, term::kHasPartial) || std::exchange(hasPeakBeenSought_[sum], true)) return;
  const Id plain = find(root_, sum);
  const RealRange values = estimates_[plain].device.numbers;
  if (values.low >= 0 && values.low < 0.5) everywhere_[sum] = withPeak(sum, plain, kMostSummands);
}

/// A sum with nothing negative in it is at least each summand, in whatever order it is rounded.
Analysis::Id Analysis::withPeak(Term sum, Id plain, std::size_t mostSummands) {
  constexpr std::size_t kReach = 5;
  const auto peak = relations_.peakOf(sum, mostSummands, [&](Term constant, Term member) {
    const Estimate& other = of(member);
    return of(constant).exact.high() <= other.exact.low() &&
           of(constant).device.high() <= other.device.low();
  });
  if (!peak) return plain;
  const term::Format format(store_.type(sum));
  const auto summandAt = [&](const Relations::Candidate& one, const FloatRange& exact,
                             const FloatRange& device) -> const Estimate& {
    Scope scope{&root_, kReach};
    state(scope, one.difference, narrowed(find(root_, one.difference), exact, device));
    return estimates_[find(scope, one.summand)];
  };
  const FloatRange zero = FloatRange::only(0);
  const FloatRange nearZero =
      FloatRange::of(RealRange::around(format.mayFlush() ? 2 * format.smallestNormal : 0));
  const FloatRange minus = FloatRange::only(-term::kInfinite);
  const FloatRange nan{RealRange::none(), true, false, false};
  double least = term::kInfinite;
  for (const Relations::Candidate& one : peak->candidates) {
    const Estimate& member = of(store_.node(one.difference).a);
    if (member.exact.mayBeNan || member.device.mayBeNan) return plain;
    const Estimate& atPeak = summandAt(one, zero, nearZero);
    least = std::min({least, atPeak.exact.low(), atPeak.device.low()});
    // An infinity less itself is NaN, which the summand may hide.
    if (const Estimate& top = of(store_.node(one.difference).b);
        top.exact.mayBeInfinite() || top.device.mayBeInfinite()) {
      const Estimate& atInfinity = summandAt(one, nan, nan);
      least = std::min({least, atInfinity.exact.low(), atInfinity.device.low()});
    }
    if (!peak->mayBeEmpty) continue;
    const Estimate& whenEmpty = summandAt(one, minus, minus);
    if (whenEmpty.exact.high() > 0 || whenEmpty.device.high() > 0) return plain;
  }
  if (least < 2 * format.smallestNormal || least == term::kInfinite) return plain;
  const FloatRange floor{{least, term::kInfinite}, true, false, true};
  if (!peak->mayBeEmpty) return narrowed(plain, floor, floor);
  const Id gapped = add(estimates_[plain]);
  estimates_.back().gap = least;
  return gapped;
}

}  // namespace clprove::floats
