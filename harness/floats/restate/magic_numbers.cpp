#include "floats/restate/magic_numbers.hpp"

#include <cmath>

#include "term/traverse.hpp"

namespace clprove::floats {

Term withoutMagicNumbers(Store& store, Analysis& analysis, Term root) {
  return term::rebuild(store, root, [&](Term term) {
    const Node node = store.node(term);
    if ((node.flags & term::kHasFloat) == 0) return term;
    if ((node.op != Op::FSub && node.op != Op::FAdd) || node.type == term::kF16) return kNone;
    const Node sum = store.node(node.a);
    const double magic = valueOf(store, node.b).value_or(0) * (node.op == Op::FSub ? 1 : -1);
    const bool isFused = sum.op == Op::Fma || sum.op == Op::FMulAdd;
    if ((sum.op != Op::FAdd && !isFused) || valueOf(store, isFused ? sum.c : sum.b) != magic ||
        std::fmod(magic, 2) != 0)
      return kNone;
    const RealRange range = analysis.of(node.a).device.numbers;
    const double least = 1 / term::Format(node.type).epsilon;
    if (range.low < least || range.high > 2 * least) return kNone;
    const Term value = isFused ? store.verbatim(Op::FMul, node.type, sum.a, sum.b) : sum.a;
    return store.make(Op::FRound, node.type, withoutMagicNumbers(store, analysis, value), kNone,
                      kNone, static_cast<std::uint8_t>(term::Rounding::NearestEven));
  });
}

}  // namespace clprove::floats
