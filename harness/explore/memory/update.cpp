#include "explore/memory/update.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

/// Deep enough for a bit cast or an extension on each side of the operation.
constexpr unsigned kDeepestUpdate = 4;

bool isLeaf(Op op) { return op == Op::Const || op == Op::Input || op == Op::InputAt; }

bool mentions(const term::Store& terms, Term term, Term hole, unsigned depth) {
  if (term == hole) return true;
  if (term < hole || depth == kDeepestUpdate || isLeaf(terms.node(term).op)) return false;
  const term::Node& node = terms.node(term);
  return mentions(terms, node.a, hole, depth + 1) || mentions(terms, node.b, hole, depth + 1) ||
         mentions(terms, node.c, hole, depth + 1);
}

/// Where the update hits, the hole equals `old`, so it does no harm to leave deep ones in place.
Term fill(term::Store& terms, Term term, Term hole, Term old, unsigned depth) {
  if (term == hole) return terms.bitcast(old, terms.type(hole));
  if (!mentions(terms, term, hole, depth)) return term;
  const term::Node& node = terms.node(term);
  const Term a = fill(terms, node.a, hole, old, depth + 1);
  const Term b = fill(terms, node.b, hole, old, depth + 1);
  const Term c = fill(terms, node.c, hole, old, depth + 1);
  return terms.make(node.op, node.type, a, b, c, node.aux);
}

}  // namespace

Update Update::of(const term::Store& terms, Term value, Term old) {
  const bool depends = old != kNone && !terms.isConstant(old) && mentions(terms, value, old, 0);
  return {value, depends ? old : kNone};
}

Term Update::apply(term::Store& terms, Term hit, Term old) const {
  if (hit == term::kFalse) return old;
  const term::Node& node = terms.node(value);
  old = terms.bitcast(old, node.type);
  if (hole == kNone) return terms.ite(hit, value, old);
  if (node.op == Op::Add && (node.a == hole) != (node.b == hole)) {
    const Term amount = node.a == hole ? node.b : node.a;
    return terms.binary(Op::Add, old, terms.ite(hit, amount, terms.constant(node.type, 0)));
  }
  return terms.ite(hit, fill(terms, value, hole, old, 0), old);
}

}  // namespace clprove::explore
