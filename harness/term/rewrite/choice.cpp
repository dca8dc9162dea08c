// Ite, and the idioms that stand for it.

#include <bit>
#include <map>
#include <optional>
#include <utility>

#include "term/rewrite/match.hpp"
#include "term/rewrite/rule.hpp"

namespace clprove::term::rewrite {
namespace {

struct Choice {
  Term condition;
  Term yes;
  Term no;
};

bool extendsCondition(const Store& s, const Node& node) {
  return isExtension(node) && s.type(node.a) == kBool;
}

/// An Ite, or an extended condition as the Ite that it is. The condition is never a negation.
std::optional<Choice> asChoice(Store& s, Term term) {
  const Node& node = s.node(term);
  if (node.op == Op::Ite) return Choice{node.a, node.b, node.c};
  if (!extendsCondition(s, node)) return std::nullopt;
  const Term set = s.constant(node.type, node.op == Op::ZExt ? 1 : node.type.mask());
  const Term clear = s.constant(node.type, 0);
  const Node* negation = match(s, node.a, Op::Not);
  return negation != nullptr ? Choice{negation->a, clear, set} : Choice{node.a, set, clear};
}

/// true ? a : b = a, false ? a : b = b, c ? a : a = a
Term decidedChoice(Store& /*store*/, const Node& n) {
  if (n.a == kTrue || n.b == n.c) return n.b;
  return n.a == kFalse ? n.c : kNone;
}

/// !c ? a : b = c ? b : a
Term negatedCondition(Store& s, const Node& n) {
  const Node* negation = match(s, n.a, Op::Not);
  return negation != nullptr ? s.ite(negation->a, n.c, n.b) : kNone;
}

/// c ? (c ? a : b) : d = c ? a : d, and likewise in the other arm
Term repeatedCondition(Store& s, const Node& n) {
  if (const Node* yes = match(s, n.b, Op::Ite); yes != nullptr && yes->a == n.a) {
    return s.ite(n.a, yes->b, n.c);
  }
  const Node* no = match(s, n.c, Op::Ite);
  return no != nullptr && no->a == n.a ? s.ite(n.a, n.b, no->c) : kNone;
}

/// c ? a : false = c & a, c ? true : b = c | b, and so on
Term booleanChoice(Store& s, const Node& n) {
  if (n.type != kBool) return kNone;
  if (n.c == kFalse || n.c == n.a) return s.both(n.a, n.b);
  if (n.b == kTrue || n.b == n.a) return s.either(n.a, n.c);
  if (n.b == kFalse) return s.both(s.negate(n.a), n.c);
  return n.c == kTrue ? s.either(s.negate(n.a), n.b) : kNone;
}

/// c ? 1 : 0 = zext(c), c ? -1 : 0 = sext(c), and with the arms swapped
Term choiceOfFlag(Store& s, const Node& n) {
  if (n.type.isFloat() || n.type == kBool) return kNone;
  const bool swapped = isZero(s, n.b);
  const Term set = swapped ? n.c : n.b;
  if ((!swapped && !isZero(s, n.c)) || (!isValue(s, set, 1) && !isOnes(s, set))) return kNone;
  return s.resize(swapped ? s.negate(n.a) : n.a, n.type, isOnes(s, set));
}

/// The minimum or maximum that `condition ? yes : no` is, or kNone. The arms may be extensions of
/// what is compared.
Term asExtremum(Store& s, Term condition, Term yes, Term no) {
  const Node& less = s.node(condition);
  if (less.op != Op::Ult && less.op != Op::Slt) return kNone;
  const Type wide = s.type(yes);
  const Type narrow = s.type(less.a);
  const Op extension = s.node(s.isConstant(yes) ? no : yes).op;
  if (wide != narrow) {
    if (extension != Op::ZExt && extension != Op::SExt) return kNone;
    for (Term* arm : {&yes, &no}) {
      const Node* extended = match(s, *arm, extension);
      *arm = extended != nullptr ? extended->a : narrowConstant(s, *arm, extension, narrow);
    }
  }
  const bool isMin = yes == less.a && no == less.b;
  if (!isMin && (yes != less.b || no != less.a)) return kNone;
  const Op min = less.op == Op::Slt ? Op::SMin : Op::UMin;
  const Op max = less.op == Op::Slt ? Op::SMax : Op::UMax;
  return s.resize(s.binary(isMin ? min : max, less.a, less.b), wide, extension == Op::SExt);
}

/// a < b ? a : b = min(a, b), a < b ? b : a = max(a, b)
Term compareAndSelect(Store& s, const Node& n) { return asExtremum(s, n.a, n.b, n.c); }

/// g & (b < a) ? a : b = g ? max(a, b) : b, which is how a store under two branches arrives
Term guardedCompareAndSelect(Store& s, const Node& n) {
  const Node* guard = match(s, n.a, Op::And);
  if (guard == nullptr) return kNone;
  const Node* negation = match(s, guard->b, Op::Not);
  const Term extremum = negation != nullptr ? asExtremum(s, negation->a, n.c, n.b)
                                            : asExtremum(s, guard->b, n.b, n.c);
  return extremum != kNone ? s.ite(guard->a, extremum, n.c) : kNone;
}

/// f(c ? j : k, m) = c ? f(j, m) : f(k, m), for constants j, k and m
Term operateOnConstantArms(Store& s, const Node& n) {
  const bool onRight = n.b != kNone && s.isConstant(n.a);
  const auto choice = asChoice(s, onRight ? n.b : n.a);
  if (!choice || !s.isConstant(choice->yes) || !s.isConstant(choice->no) ||
      (!onRight && n.b != kNone && !s.isConstant(n.b))) {
    return kNone;
  }
  const auto with = [&](Term arm) {
    return s.make(n.op, n.type, onRight ? n.a : arm, onRight ? arm : n.b, kNone, n.aux);
  };
  const Term yes = with(choice->yes);
  const Term no = with(choice->no);
  if (yes == no && !mayDrop(s, choice->condition)) return kNone;
  return s.ite(choice->condition, yes, no);
}

/// x & sext(c) = c ? x : 0
Term maskByCondition(Store& s, const Node& n) {
  for (const auto& [mask, x] : {std::pair{n.a, n.b}, std::pair{n.b, n.a}}) {
    const Node* extension = match(s, mask, Op::SExt);
    if (extension == nullptr || s.type(extension->a) != kBool) continue;
    // Two conditions make a conjunction instead.
    const Node* other = match(s, x, Op::SExt);
    if (other != nullptr && s.type(other->a) == kBool) return kNone;
    return s.ite(extension->a, x, s.constant(n.type, 0));
  }
  return kNone;
}

/// (c ? x : 0) | (c ? 0 : y) = c ? x : y
Term mergeMaskedArms(Store& s, const Node& n) {
  const auto left = asChoice(s, n.a);
  const auto right = left ? asChoice(s, n.b) : std::nullopt;
  if (!right || left->condition != right->condition) return kNone;
  if (isZero(s, left->no) && isZero(s, right->yes)) {
    return s.ite(left->condition, left->yes, right->no);
  }
  if (!isZero(s, left->yes) || !isZero(s, right->no)) return kNone;
  return s.ite(left->condition, right->yes, left->no);
}

/// popcount(((p ? 1 : 0) | (q ? 2 : 0) | ...) & m) = p + q + ..., for those that m keeps. A ballot
/// arrives so, and a sum is much easier to bound and to order.
Term countFlags(Store& s, const Node& n) {
  const Node* masked = match(s, n.a, Op::And);
  const bool hasMask = masked != nullptr && s.isConstant(masked->b);
  const std::uint64_t mask = hasMask ? s.immediate(masked->b) : n.type.mask();
  if (!mayDrop(s, n.a)) return kNone;
  std::map<std::uint64_t, Choice> flags;  // By the bits that each may set.
  std::uint64_t taken = 0;
  for (std::vector<Term> open{hasMask ? masked->a : n.a}; !open.empty();) {
    const Term part = open.back();
    open.pop_back();
    if (const Node* both = match(s, part, Op::Or)) {
      open.insert(open.end(), {both->a, both->b});
      continue;
    }
    const auto flag = s.isConstant(part) ? Choice{kTrue, part, part} : asChoice(s, part);
    if (!flag || !s.isConstant(flag->yes) || !s.isConstant(flag->no)) return kNone;
    const std::uint64_t bits = s.immediate(flag->yes) | s.immediate(flag->no);
    if ((bits & taken) != 0) return kNone;
    taken |= bits;
    flags.emplace(bits, *flag);
  }
  const auto countOf = [&](Term arm) {
    return s.constant(n.type, std::popcount(s.immediate(arm) & mask));
  };
  Term sum = s.constant(n.type, 0);
  for (const auto& [bits, flag] : flags)
    sum = s.binary(Op::Add, sum, s.ite(flag.condition, countOf(flag.yes), countOf(flag.no)));
  return sum;
}

}  // namespace

std::vector<Rule> choiceRules() {
  using enum Op;
  return {
      {"decided-choice", decidedChoice, When::Always, {Ite}},
      {"negated-condition", negatedCondition, When::Always, {Ite}},
      {"repeated-condition", repeatedCondition, When::Always, {Ite}},
      {"boolean-choice", booleanChoice, When::Always, {Ite}},
      {"choice-of-flag", choiceOfFlag, When::Constant, {Ite}},
      {"compare-and-select", compareAndSelect, When::Always, {Ite}},
      {"guarded-compare-and-select", guardedCompareAndSelect, When::Always, {Ite}},
      {"convert-constant-arms",
       operateOnConstantArms,
       When::Always,
       {Not, ZExt, SExt, Extract, Bitcast, FNeg, FAbs, FIsNan, FToF, SToF, UToF, FToS, FToU,
        FToSSat, FToUSat}},
      {"operate-on-constant-arms",
       operateOnConstantArms,
       When::Constant,
       {Add, Sub, Mul,           UDiv,          SDiv,          URem, SRem, And,  Or,
        Xor, Shl, LShr,          AShr,          UMin,          UMax, SMin, SMax, Eq,
        Ult, Slt, SAddOverflows, SSubOverflows, SMulOverflows, FEq,  FLt,  FLe}},
      {"mask-by-condition", maskByCondition, When::Always, {And}},
      {"merge-masked-arms", mergeMaskedArms, When::Always, {Or}},
      {"count-flags", countFlags, When::Always, {PopCount}},
  };
}

}  // namespace clprove::term::rewrite
