#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "term/finiteness.hpp"
#include "term/intervals.hpp"
#include "term/store.hpp"
#include "term/term_map.hpp"

namespace clprove::term::normal {

/// Rewrites the top of a term, by laws of one view, into the shape in which sums and sets are
/// easiest to collect: casts move inward, and a guarded update becomes an update by a guarded
/// value.
class Unfolder {
 public:
  Unfolder(Store& store, Intervals& intervals, View view)
      : store_(store), intervals_(intervals), view_(view), finiteness_(store) {}

  /// An equal term, to which no law applies at the top. In the real view it may be a float of
  /// another width.
  Term operator()(Term term) { return isSettled(store_.node(term)) ? term : unfold(term); }

  /// Counts the uses of everything that the term rests on, once unfolded.
  void countUses(Term root);
  [[nodiscard]] bool isCounted(Term unfolded) const { return uses_.get(unfolded) != 0; }
  [[nodiscard]] bool isShared(Term unfolded) const { return uses_.get(unfolded) > 1; }

  Finiteness& finiteness() { return finiteness_; }

 private:
  /// Spares the bulk of a large sum a look into the table.
  static bool isSettled(const Node& node) {
    if (node.op <= Op::Mul) return node.type != kBool || node.op <= Op::Input;
    return (node.flags & (kGround | kHasNonFinite)) == 0 &&
           (node.op == Op::FAdd || node.op == Op::FMul || node.op == Op::FMulAdd ||
            (node.op >= Op::UMin && node.op <= Op::SMax));
  }
  [[nodiscard]] Term known(Term term) const {
    return isSettled(store_.node(term)) ? term : unfolded_.get(term);
  }
  Term unfold(Term root);
  /// Each of these gives kNone if its law does not apply.
  Term rewrite(Term term);
  Term decide(Term condition);
  Term splitDivisor(const Node& node);
  Term rewriteCall(const Node& node);
  Term rewriteSigned(const Node& node);

  // casts.cpp
  Term pushTruncation(const Node& node, Term operand);
  Term pushWidening(const Node& node, Term operand);
  bool cannotWrap(const Node& node, bool isSigned);

  // reductions.cpp
  Term unreduced(Term root, Term modulus);
  Term reduceOnce(Op op, Term sum, Term constant);
  Term deferRemainder(const Node& node);
  Term deferSaturation(Term choice);

  // updates.cpp
  Term rewriteChoice(const Node& node);
  Term selectExtremum(const Node& node);
  Term selectMagnitude(const Node& node);
  Term factorUpdate(Term condition, Term updated, Term old);
  Term resolveReads(Term condition, Term value);
  Term cellOf(Term chain, Term index, Term position);

  Store& store_;
  Intervals& intervals_;
  View view_;
  Finiteness finiteness_;
  TermMap<Term> unfolded_;
  TermMap<std::uint8_t> uses_;
  std::vector<Term> stack_;
  std::vector<Term> uncounted_;
  /// The arm that a chain of choices takes, by the chain and a constant index; under kNone, the
  /// arm for any other index.
  absl::flat_hash_map<std::pair<Term, Term>, Term> cells_;
  absl::flat_hash_map<std::pair<Term, Term>, Term> unreduced_;
};

}  // namespace clprove::term::normal
