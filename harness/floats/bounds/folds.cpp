// The part of Analysis that bounds a sum or an extremum of very many values, by doubling.
#include <cmath>

#include "floats/bounds/analysis.hpp"

namespace clprove::floats {

Analysis::Id Analysis::ofFold(Type type, const Fold& fold) {
  const Rounder& rounder = options_.rounder;
  const bool isSum = fold.op == Op::FAdd;
  Estimate none = exactly(FloatRange::only(isSum ? 0 : fold.op == Op::FMin ? HUGE_VAL : -HUGE_VAL));
  none.quantum = term::kInfinite;
  const auto combine = [&](const Estimate& a, const Estimate& b) {
    return isSum ? rounder.addInAnyOrder(type, term::Reordering::Collective, a, b, fold.depth)
                 : rounder.apply({fold.op, type, 0, 0, 1, 2}, type, a, b, none);
  };
  std::optional<Estimate> all;
  for (const auto& [operand, count] : fold.operands) {
    Estimate some = of(operand);
    if (isSum || fold.mayBeEmpty) some = either(some, none);
    if (!(count < 0x1p64)) return anything_;
    for (double left = count; left >= 1; left = std::floor(left / 2)) {
      if (std::fmod(left, 2) >= 1)
        all = !all    ? some
              : isSum ? combine(*all, some)
                      : either(either(*all, some), combine(*all, some));
      if (left >= 2) some = combine(some, some);
    }
  }
  return add(all.value_or(none));
}

}  // namespace clprove::floats
