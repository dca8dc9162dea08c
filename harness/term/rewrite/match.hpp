#pragma once

#include <cstdint>
#include <optional>

#include "term/store.hpp"

namespace clprove::term::rewrite {

/// The term's node if it has the operator.
inline const Node* match(const Store& store, Term term, Op op) {
  const Node& node = store.node(term);
  return node.op == op ? &node : nullptr;
}

inline bool isValue(const Store& store, Term term, std::uint64_t bits) {
  return store.isConstant(term) && store.immediate(term) == (bits & store.type(term).mask());
}
inline bool isZero(const Store& store, Term term) { return isValue(store, term, 0); }
inline bool isOnes(const Store& store, Term term) {
  return isValue(store, term, ~std::uint64_t{0});
}

/// Whether a rewrite may lose the term without hiding the use of an uninitialised value.
inline bool mayDrop(const Store& store, Term term) { return !store.has(term, kHasUninitialized); }

inline bool areComplements(const Store& store, Term x, Term y) {
  const Node& later = store.node(x > y ? x : y);
  return later.op == Op::Not && later.a == (x > y ? y : x);
}

inline bool isExtension(const Node& node) { return node.op == Op::ZExt || node.op == Op::SExt; }

/// The constant of type `narrow` that `extension` turns into `constant`, or kNone.
inline Term narrowConstant(Store& store, Term constant, Op extension, Type narrow) {
  if (!store.isConstant(constant)) return kNone;
  const std::uint64_t bits = store.immediate(constant);
  const std::uint64_t back =
      extension == Op::ZExt ? bits & narrow.mask() : signExtend(bits, narrow.bits());
  return (back & store.type(constant).mask()) == bits ? store.constant(narrow, bits) : kNone;
}

/// A term as base + offset; the offset is 0 if it adds no constant.
struct Offset {
  Term base;
  std::uint64_t offset;
};
inline Offset splitOffset(const Store& store, Term term) {
  const Node* sum = match(store, term, Op::Add);
  if (sum != nullptr && store.isConstant(sum->b)) return {sum->a, store.immediate(sum->b)};
  return {term, 0};
}

/// What is left of two sums that have an addend in common.
struct Remainders {
  Term left;
  Term right;
};
inline std::optional<Remainders> cancelAddend(const Store& store, Term left, Term right) {
  const Node* x = match(store, left, Op::Add);
  const Node* y = match(store, right, Op::Add);
  if (x == nullptr || y == nullptr) return std::nullopt;
  for (const Term common : {x->a, x->b}) {
    if ((common == y->a || common == y->b) && mayDrop(store, common)) {
      return Remainders{common == x->a ? x->b : x->a, common == y->a ? y->b : y->a};
    }
  }
  return std::nullopt;
}

/// The `x` for which `sum` is `addend + x`, or kNone.
inline Term otherAddend(const Store& store, Term sum, Term addend) {
  const Node* node = match(store, sum, Op::Add);
  if (node == nullptr || !mayDrop(store, addend)) return kNone;
  if (node->a == addend) return node->b;
  return node->b == addend ? node->a : kNone;
}

}  // namespace clprove::term::rewrite
