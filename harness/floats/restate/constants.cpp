#include "floats/restate/constants.hpp"

#include <algorithm>
#include <bit>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

constexpr std::size_t kMostConstants = 16;

std::vector<Term> constantsIn(const Store& store, Term root) {
  std::vector<Term> constants = term::reachable(store, {&root, 1});
  std::erase_if(constants, [&](Term term) {
    return valueOf(store, term).value_or(0) == 0 ||
           !term::isFinite(store.type(term), store.immediate(term));
  });
  return constants;
}

bool looksRounded(const Store& store, Term constant) {
  const std::uint64_t digits =
      term::toDyadic(store.type(constant), store.immediate(constant)).significand;
  return digits >> std::countr_zero(digits) >> term::fractionBits(store.type(constant)) / 2 != 0;
}

/// A formula whose operands are earlier ones in a list, or a constant.
struct Formula {
  Op op = Op::Const;
  Type type;
  std::uint64_t bits = 0;
  std::size_t a = 0;
  std::size_t b = 0;
};

Term termOfFormula(Store& store, const std::vector<Formula>& all, const Formula& formula) {
  if (formula.op == Op::Const) return store.constant(formula.type, formula.bits);
  const bool isUnary = formula.op == Op::FSqrt;
  return store.verbatim(formula.op, formula.type, termOfFormula(store, all, all[formula.a]),
                        isUnary ? kNone : termOfFormula(store, all, all[formula.b]));
}

}  // namespace

std::map<Term, Term> foldedConstants(Store& store, Term term, Term other) {
  std::vector<Term> parts = constantsIn(store, other);
  std::vector<Term> wanted = constantsIn(store, term);
  std::erase_if(wanted, [&](Term one) {
    return !looksRounded(store, one) || std::ranges::count(parts, one) != 0;
  });
  if (wanted.empty() || parts.empty() || parts.size() > kMostConstants) return {};

  std::vector<Formula> all;
  all.reserve(parts.size() + 1);
  for (const Term part : parts) all.push_back({Op::Const, store.type(part), store.immediate(part)});
  all.push_back({Op::Const, all[0].type, term::fromDouble(all[0].type, 1)});
  const auto combine = [&](std::size_t a, std::size_t b) {
    const Type type = all[a].type;
    for (const Op op : {Op::FMul, Op::FDiv, Op::FAdd, Op::FSub, Op::FSqrt}) {
      if (all[b].type == type && (op != Op::FSqrt || b == 0))
        all.push_back(
            {op, type, term::evaluateOp(op, type, type, 0, all[a].bits, all[b].bits, 0), a, b});
    }
  };
  const std::size_t leaves = all.size();
  for (std::size_t pair = 0; pair < leaves * leaves; ++pair) combine(pair / leaves, pair % leaves);
  for (std::size_t inner = leaves, pairs = all.size(); inner < pairs; ++inner) {
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      combine(inner, leaf);
      combine(leaf, inner);
    }
  }
  std::map<Term, Term> formulas;
  for (const Term constant : wanted) {
    const Type type = store.type(constant);
    const auto found = std::ranges::find_if(all, [&](const Formula& one) {
      const double value = term::toDouble(one.type, one.bits);
      return term::magnitudeBits(type, term::fromDouble(type, value) ^ store.immediate(constant)) ==
             0;
    });
    if (found == all.end() || (found->op == Op::Const && found->type == type)) continue;
    Term formula = termOfFormula(store, all, *found);
    if (found->type != type) formula = store.verbatim(Op::FToF, type, formula);
    const bool isOpposite =
        (term::toDouble(found->type, found->bits) < 0) != (valueOf(store, constant) < 0);
    formulas[constant] = isOpposite ? store.verbatim(Op::FNeg, type, formula) : formula;
  }
  return formulas;
}

}  // namespace clprove::floats
