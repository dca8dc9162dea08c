// Extensions, extraction, concatenation and bit casts.

#include <optional>
#include <vector>

#include "term/rewrite/match.hpp"
#include "term/rewrite/rule.hpp"

namespace clprove::term::rewrite {
namespace {

Term extract(Store& s, Term term, unsigned from, unsigned bits) {
  return s.make(Op::Extract, Type::integer(bits), term, kNone, kNone,
                static_cast<std::uint8_t>(from));
}

/// A cast to the type that a term has already
Term sameType(Store& s, const Node& n) { return s.type(n.a) == n.type ? n.a : kNone; }

/// ext(ext(x)) = ext(x), except for zext(sext(x))
Term extendTwice(Store& s, const Node& n) {
  const Node& inner = s.node(n.a);
  return inner.op == Op::ZExt || inner.op == n.op ? s.make(inner.op, n.type, inner.a) : kNone;
}

/// extract(extract(x)) = extract(x)
Term extractTwice(Store& s, const Node& n) {
  const Node* inner = match(s, n.a, Op::Extract);
  return inner != nullptr ? extract(s, inner->a, inner->aux + n.aux, n.type.bits()) : kNone;
}

/// extract(ext(x)) is a part of x, a shorter extension of it, or zeros
Term extractOfExtension(Store& s, const Node& n) {
  const Node& inner = s.node(n.a);
  if (!isExtension(inner)) return kNone;
  const unsigned width = s.type(inner.a).bits();
  if (n.aux + n.type.bits() <= width) return extract(s, inner.a, n.aux, n.type.bits());
  if (n.aux == 0) return s.make(inner.op, n.type, inner.a);
  return inner.op == Op::ZExt && n.aux >= width ? s.constant(n.type, 0) : kNone;
}

/// extract(high : low) takes its bits from each part
Term extractOfConcat(Store& s, const Node& n) {
  const Node* inner = match(s, n.a, Op::Concat);
  if (inner == nullptr) return kNone;
  const unsigned seam = s.type(inner->b).bits();
  const unsigned end = n.aux + n.type.bits();
  if (end <= seam) return extract(s, inner->b, n.aux, n.type.bits());
  if (n.aux >= seam) return extract(s, inner->a, n.aux - seam, n.type.bits());
  return s.make(Op::Concat, n.type, extract(s, inner->a, 0, end - seam),
                extract(s, inner->b, n.aux, seam - n.aux));
}

/// extract(x >> k) = extract(x) from k bits higher, if it takes none of the bits shifted in
Term extractOfShift(Store& s, const Node& n) {
  const Node& shift = s.node(n.a);
  if ((shift.op != Op::LShr && shift.op != Op::AShr) || !s.isConstant(shift.b) ||
      s.immediate(shift.b) > shift.type.bits() - n.type.bits() - n.aux) {
    return kNone;
  }
  return extract(s, shift.a, n.aux + s.immediate(shift.b), n.type.bits());
}

/// trunc(ext(x) + k) = x + k, which is how an int advances by a size_t
Term extractOfStep(Store& s, const Node& n) {
  const Node* sum = match(s, n.a, Op::Add);
  if (sum == nullptr || n.aux != 0 || !s.isConstant(sum->b)) return kNone;
  const Node& start = s.node(sum->a);
  if (!isExtension(start) || s.type(start.a) != n.type || n.type == kBool) return kNone;
  return s.binary(Op::Add, start.a, s.constant(n.type, s.immediate(sum->b)));
}

/// extract(x & k) is 0 or extract(x) where k is all zeros or all ones, and likewise for |
Term extractOfMask(Store& s, const Node& n) {
  const Node& inner = s.node(n.a);
  if ((inner.op != Op::And && inner.op != Op::Or) || !s.isConstant(inner.b)) return kNone;
  const Term mask = extract(s, inner.b, n.aux, n.type.bits());
  if (!isZero(s, mask) && !isOnes(s, mask)) return kNone;
  return s.binary(inner.op, extract(s, inner.a, n.aux, n.type.bits()), mask);
}

Term joinAdjacent(Store& s, Term high, Term low) {
  const Node* x = match(s, high, Op::Extract);
  const Node* y = match(s, low, Op::Extract);
  if (x == nullptr || y == nullptr || x->a != y->a || x->aux != y->aux + y->type.bits()) {
    return kNone;
  }
  return extract(s, x->a, y->aux, x->type.bits() + y->type.bits());
}

/// x[15:8] : x[7:0] = x[15:0], also where the two meet inside a longer concatenation
Term concatOfAdjacent(Store& s, const Node& n) {
  if (const Term joined = joinAdjacent(s, n.a, n.b); joined != kNone) return joined;
  if (const Node* low = match(s, n.b, Op::Concat)) {
    const Term joined = joinAdjacent(s, n.a, low->a);
    if (joined != kNone) return s.make(Op::Concat, n.type, joined, low->b);
  }
  const Node* high = match(s, n.a, Op::Concat);
  const Term joined = high != nullptr ? joinAdjacent(s, high->b, n.b) : kNone;
  return joined != kNone ? s.make(Op::Concat, n.type, high->a, joined) : kNone;
}

/// 0 : x = zext(x)
Term concatOfZero(Store& s, const Node& n) {
  return isZero(s, n.a) ? s.make(Op::ZExt, n.type, n.b) : kNone;
}

/// ext(x)[15:8] : x = ext(x)[15:0], which is how the bytes of a stored extension come back
Term concatOfExtension(Store& s, const Node& n) {
  const Node* high = match(s, n.a, Op::Extract);
  if (high == nullptr || high->aux != s.type(n.b).bits() || !isExtension(s.node(high->a)) ||
      extract(s, high->a, 0, high->aux) != n.b) {
    return kNone;
  }
  return extract(s, high->a, 0, n.type.bits());
}

/// bitcast(bitcast(x)) = x
Term bitcastTwice(Store& s, const Node& n) {
  const Node* inner = match(s, n.a, Op::Bitcast);
  return inner != nullptr && s.type(inner->a) == n.type ? inner->a : kNone;
}

/// c ? bitcast(x) : bitcast(y) = bitcast(c ? x : y)
Term choiceOfBitcasts(Store& s, const Node& n) {
  const Node* yes = match(s, n.b, Op::Bitcast);
  const Node* no = match(s, n.c, Op::Bitcast);
  if (yes == nullptr || no == nullptr || s.type(yes->a) != s.type(no->a)) return kNone;
  return s.bitcast(s.ite(n.a, yes->a, no->a), n.type);
}

/// bitcast(c ? bitcast(x) : k) = c ? x : bitcast(k), through a few nested choices
Term bitcastOfChoice(Store& s, const Node& n) {
  constexpr unsigned kMaxChoices = 16;
  const Node* choice = match(s, n.a, Op::Ite);
  if (choice == nullptr) return kNone;
  std::vector<Term> arms{n.a};
  bool cancels = false;
  for (unsigned choices = 0; !arms.empty();) {
    const Node& arm = s.node(arms.back());
    arms.pop_back();
    cancels = cancels || (arm.op == Op::Bitcast && s.type(arm.a) == n.type);
    if (arm.op == Op::Ite && ++choices <= kMaxChoices) {
      arms.insert(arms.end(), {arm.b, arm.c});
    } else if (arm.op != Op::Bitcast && arm.op != Op::Const) {
      return kNone;
    }
  }
  if (!cancels) return kNone;
  return s.ite(choice->a, s.bitcast(choice->b, n.type), s.bitcast(choice->c, n.type));
}

/// Two operands as the same extension of two narrower terms of one type.
struct Narrowed {
  Op extension;
  Term a;
  Term b;
};

std::optional<Narrowed> narrow(Store& s, const Node& n) {
  const Node& x = s.node(n.a);
  const Node& y = s.node(n.b);
  const Node& model = x.op == Op::Const ? y : x;
  if (!isExtension(model)) return std::nullopt;
  if (x.op == y.op) {
    const Type type = s.type(s.type(x.a).bits() < s.type(y.a).bits() ? y.a : x.a);
    const bool isSigned = x.op == Op::SExt;
    return Narrowed{x.op, s.resize(x.a, type, isSigned), s.resize(y.a, type, isSigned)};
  }
  const Term constant = narrowConstant(s, x.op == Op::Const ? n.a : n.b, model.op, s.type(model.a));
  if (constant == kNone) return std::nullopt;
  return x.op == Op::Const ? Narrowed{model.op, constant, model.a}
                           : Narrowed{model.op, model.a, constant};
}

/// Zero-extended values are not negative, so their signed order is the unsigned one.
Op narrowOp(Op op, Op extension) {
  if (extension == Op::SExt) return op;
  if (op == Op::Slt) return Op::Ult;
  if (op == Op::SMin) return Op::UMin;
  return op == Op::SMax ? Op::UMax : op;
}

/// ext(x) < ext(y) is x < y, and likewise for == and for a constant that fits
Term narrowComparison(Store& s, const Node& n) {
  const auto narrowed = narrow(s, n);
  return narrowed ? s.compare(narrowOp(n.op, narrowed->extension), narrowed->a, narrowed->b)
                  : kNone;
}

/// max(ext(x), ext(y)) = ext(max(x, y)), and likewise for min and the bitwise operators
Term narrowOperation(Store& s, const Node& n) {
  const auto narrowed = narrow(s, n);
  if (!narrowed) return kNone;
  return s.make(narrowed->extension, n.type,
                s.binary(narrowOp(n.op, narrowed->extension), narrowed->a, narrowed->b));
}

/// ext(x) against a constant beyond its reach: ext(x) < k is as 0 < k, max(ext(x), k) is one of
/// them
Term constantOutOfReach(Store& s, const Node& n) {
  const bool onLeft = s.isConstant(n.a);
  const Term constant = onLeft ? n.a : n.b;
  const Term other = onLeft ? n.b : n.a;
  const Node& extension = s.node(other);
  const bool unsignedOrder = n.op == Op::Ult || n.op == Op::UMin || n.op == Op::UMax;
  // In the unsigned order, sign-extended values lie on both sides of such a constant.
  if (!isExtension(extension) || (extension.op == Op::SExt && unsignedOrder) ||
      !mayDrop(s, other) ||
      narrowConstant(s, constant, extension.op, s.type(extension.a)) != kNone) {
    return kNone;
  }
  const Term zero = s.constant(extension.type, 0);
  const Term atZero = s.make(n.op, n.type, onLeft ? constant : zero, onLeft ? zero : constant);
  return atZero == zero ? other : atZero;
}

}  // namespace

std::vector<Rule> widthRules() {
  using enum Op;
  return {
      {"same-type", sameType, When::Always, {ZExt, SExt, Extract, Bitcast, FToF}},
      {"extend-twice", extendTwice, When::Always, {ZExt, SExt}},
      {"extract-twice", extractTwice, When::Always, {Extract}},
      {"extract-of-extension", extractOfExtension, When::Always, {Extract}},
      {"extract-of-concat", extractOfConcat, When::Always, {Extract}},
      {"extract-of-shift", extractOfShift, When::Always, {Extract}},
      {"extract-of-step", extractOfStep, When::Always, {Extract}},
      {"extract-of-mask", extractOfMask, When::Always, {Extract}},
      {"concat-of-adjacent", concatOfAdjacent, When::Always, {Concat}},
      {"concat-of-zero", concatOfZero, When::Constant, {Concat}},
      {"concat-of-extension", concatOfExtension, When::Always, {Concat}},
      {"bitcast-twice", bitcastTwice, When::Always, {Bitcast}},
      {"choice-of-bitcasts", choiceOfBitcasts, When::Always, {Ite}},
      {"bitcast-of-choice", bitcastOfChoice, When::Always, {Bitcast}},
      {"narrow-comparison", narrowComparison, When::Always, {Eq, Ult, Slt}},
      {"narrow-operation", narrowOperation, When::Always, {And, Or, Xor, UMin, UMax, SMin, SMax}},
      {"constant-out-of-reach",
       constantOutOfReach,
       When::Constant,
       {Eq, Ult, Slt, UMin, UMax, SMin, SMax}},
  };
}

}  // namespace clprove::term::rewrite
