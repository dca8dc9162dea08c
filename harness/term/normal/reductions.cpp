// Sums that saturate, or are reduced by a modulus, at every step: once at the end is enough.

#include <algorithm>

#include "term/normal/unfolder.hpp"

namespace clprove::term::normal {
namespace {

using UnsignedWide = __uint128_t;

/// The sum in a + b < a ? ~0 : a + b, or null.
const Node* saturatingSum(const Store& store, const Node& choice) {
  if (choice.op != Op::Ite || !store.isConstant(choice.b) ||
      store.immediate(choice.b) != choice.type.mask()) {
    return nullptr;
  }
  const Node& sum = store.node(choice.c);
  const Node& test = store.node(choice.a);
  const bool testsCarry = sum.op == Op::Add && test.op == Op::Ult && test.a == choice.c &&
                          (test.b == sum.a || test.b == sum.b);
  return testsCarry ? &sum : nullptr;
}

}  // namespace

/// A 64-bit term that is congruent to the unsigned `root` by the constant `modulus`; or, if that is
/// kNone, one that saturates to it.
Term Unfolder::unreduced(Term root, Term modulus) {
  const auto addendsOf = [&](const Node& node) -> std::array<Term, 2> {
    if (modulus == kNone) {
      const Node* sum = saturatingSum(store_, node);
      return sum != nullptr ? std::array{sum->a, sum->b} : std::array<Term, 2>{};
    }
    const bool isRemainder =
        node.b == modulus &&
        (node.op == Op::URem || (node.op == Op::SRem && intervals_.of(node.a).signedLow >= 0 &&
                                 intervals_.of(node.b).signedLow > 0));
    if (isRemainder) return {node.a};
    const bool isExactSum = node.op == Op::Add && UnsignedWide{intervals_.of(node.a).unsignedHigh} +
                                                          intervals_.of(node.b).unsignedHigh <=
                                                      node.type.mask();
    return isExactSum ? std::array{node.a, node.b} : std::array<Term, 2>{};
  };
  demand(stack_, root, [&](Term term) {
    if (unreduced_.contains({term, modulus})) return kNone;
    std::array<Term, 2> addends = addendsOf(store_.node(term));
    for (Term& addend : addends) {
      if (addend == kNone) continue;
      const auto known = unreduced_.find({addend, modulus});
      if (known == unreduced_.end()) return addend;
      addend = known->second;
    }
    Term result = addends[0];
    if (addends[1] != kNone) {
      const bool fits = UnsignedWide{intervals_.of(addends[0]).unsignedHigh} +
                            intervals_.of(addends[1]).unsignedHigh <=
                        kI64.mask();
      result = fits ? store_.binary(Op::Add, addends[0], addends[1]) : kNone;
    }
    unreduced_[{term, modulus}] = result != kNone ? result : store_.resize(term, kI64, false);
    return kNone;
  });
  return unreduced_.at({root, modulus});
}

/// In 32 bits where those hold the sum, as a reference would compute it.
Term Unfolder::reduceOnce(Op op, Term sum, Term constant) {
  const std::uint64_t largest =
      std::max(intervals_.of(sum).unsignedHigh, store_.immediate(constant));
  const Type wide = largest <= kI32.mask() ? kI32 : kI64;
  const Term reduced =
      store_.binary(op, store_.resize(sum, wide, false), store_.resize(constant, wide, false));
  return store_.resize(reduced, store_.type(constant), false);
}

Term Unfolder::deferRemainder(const Node& node) {
  if (!store_.isConstant(node.b) || store_.node(node.a).op != Op::Add) return kNone;
  const Term sum = unreduced(node.a, node.b);
  return store_.node(sum).op == Op::Add ? reduceOnce(Op::URem, sum, node.b) : kNone;
}

Term Unfolder::deferSaturation(Term choice) {
  const Node& node = store_.node(choice);
  if (node.type.bits() > kI32.bits() || saturatingSum(store_, node) == nullptr) return kNone;
  const Term sum = unreduced(choice, kNone);
  return store_.node(sum).op == Op::Add ? reduceOnce(Op::UMin, sum, node.b) : kNone;
}

}  // namespace clprove::term::normal
