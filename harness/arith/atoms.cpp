// The part of Algebra that makes atoms.
#include <bit>

#include <tuple>
#include "arith/algebra.hpp"

namespace clprove::arith {

using AtomKind = AtomNode::Kind;

namespace {

Range quotientRange(const Range& a, const Range& b) {
  if (b.high < 1) return Range::only(0);
  const Int least = std::max<Int>(b.low, 1);
  const Range range{a.low == -kInfinity ? a.low : floorDiv(a.low, a.low < 0 ? least : b.high),
                    a.high == kInfinity ? a.high : floorDiv(a.high, a.high < 0 ? b.high : least)};
  return b.low < 1 ? hull(range, Range::only(0)) : range;
}

bool isRemainderByMultiple(const AtomNode& node, Int divisor) {
  return node.kind == AtomKind::Remainder && !node.isWrap() && node.operands[1].isConstant() &&
         node.operands[1].constant() % divisor == 0;
}

/// What two polynomials have in common, summand by summand.
Polynomial commonPart(const Polynomial& a, const Polynomial& b) {
  Polynomial common = b.constant();
  for (const auto& [monomial, coefficient] : a.summands()) {
    if (b.coefficientOf(monomial) == coefficient) common.add(Polynomial::of(monomial, coefficient));
  }
  return common;
}

Int commonDivisor(const Polynomial& a, const Polynomial& b) {
  return gcd(gcd(a.content(), a.constant()), gcd(b.content(), b.constant()));
}

/// Of numbers that are not negative. With a constant, that is a sum of digits.
Polynomial xorByAnd(Algebra& algebra, const Polynomial& a, const Polynomial& b) {
  return a + b - algebra.bitAnd(a, b) * 2;
}

}  // namespace

Algebra::Algebra() : atoms_(1), atomsOfAtoms_(1) {
  intern(FormulaNode{FormulaNode::Kind::Any});
  intern(FormulaNode{FormulaNode::Kind::All});
}

FunctionId Algebra::addFunction(Function function) {
  functions_.push_back(std::move(function));
  return functions_.size() - 1;
}

Polynomial Algebra::intern(AtomNode node) {
  if (node.range.isPoint()) return node.range.low;
  const auto [entry, isNew] =
      atomIds_.try_emplace({node.kind, node.tag, node.operands}, atoms_.size());
  if (isNew) {
    node.isUnsettled =
        node.isWrap() || node.kind == AtomKind::Likely || node.kind == AtomKind::BitAnd ||
        node.kind == AtomKind::BitXor || (node.isChoice() && formulas_[node.tag].isUnsettled) ||
        std::ranges::any_of(node.operands, [&](const Polynomial& one) { return isUnsettled(one); });
    atoms_.push_back(std::move(node));
    atomsOfAtoms_.emplace_back();
    atoms_.back().isSize = std::ranges::all_of(atomsUnder(entry->second), [&](Atom part) {
      return atoms_[part].kind != AtomKind::Call || functions_[atoms_[part].tag].isSize;
    });
  }
  return Polynomial::of(entry->second);
}

Polynomial Algebra::call(FunctionId function, std::vector<Polynomial> operands) {
  return intern({AtomKind::Call, function, std::move(operands), functions_[function].range});
}

Algebra::Division Algebra::split(const Polynomial& a, Int divisor) const {
  Division parts{.whole = a.constant() / divisor, .rest = a.constant() % divisor};
  for (const auto& [monomial, coefficient] : a.summands()) {
    if (coefficient % divisor == 0) {
      parts.whole.add(Polynomial::of(monomial, coefficient / divisor));
    } else {
      parts.rest.add(Polynomial::of(monomial, coefficient));
    }
  }
  // The low digits of a number do not reach its quotient.
  parts.scale = gcd(parts.rest.content(), divisor);
  parts.offset = floorMod(parts.rest.constant(), parts.scale);
  for (const Polynomial::Summand& digit : parts.rest.summands()) {
    const Int radix = gcd(digit.coefficient, divisor);
    Polynomial low;
    for (const auto& [monomial, coefficient] : parts.rest.summands()) {
      if (coefficient % radix != 0) low.add(Polynomial::of(monomial, coefficient));
    }
    const Range range = rangeOf(low);
    if (radix <= parts.scale || range.low == -kInfinity) continue;
    low = low + (floorMod(range.low + parts.rest.constant(), radix) - range.low);
    if (rangeOf(low).high < radix) std::tie(parts.scale, parts.offset) = std::pair(radix, low);
  }
  parts.divisor = divisor / parts.scale;
  parts.rest = (parts.rest - parts.offset).dividedBy(parts.scale);
  return parts;
}

Polynomial Algebra::quotient(const Polynomial& a, const Polynomial& b) {
  constexpr unsigned kMostDivisors = 4;
  // An index is taken apart by `i / c / b` and by `i / (b * c)` alike.
  if (const AtomNode& first = atoms_[a.asAtom()];
      !b.isConstant() && first.kind == AtomKind::Quotient && rangeOf(b).low >= 1 &&
      rangeOf(first.operands[1]).low >= 1 &&
      b.degree() + first.operands[1].degree() < kMostDivisors)
    return quotient(first.operands[0], first.operands[1] * b);
  if (!b.isConstant() || b.constant() < 1)
    return intern({AtomKind::Quotient, 0, {a, b}, quotientRange(rangeOf(a), rangeOf(b))});
  const Division parts = split(a, b.constant());
  if (parts.divisor == 1) return parts.whole + parts.rest;
  const AtomNode& inner = atoms_[parts.rest.asAtom()];
  if (isRemainderByMultiple(inner, parts.divisor))
    return parts.whole + remainder(quotient(inner.operands[0], parts.divisor),
                                   inner.operands[1].constant() / parts.divisor);
  if (inner.kind == AtomKind::Quotient && inner.operands[1].isConstant() &&
      isWord(inner.operands[1].constant()))
    return parts.whole + quotient(inner.operands[0], inner.operands[1] * parts.divisor);
  return parts.whole + intern({AtomKind::Quotient,
                               0,
                               {parts.rest, parts.divisor},
                               quotientRange(rangeOf(parts.rest), Range::only(parts.divisor))});
}

Polynomial Algebra::remainder(const Polynomial& a, const Polynomial& b, bool isWrap) {
  if (!b.isConstant() || b.constant() < 1) {
    const Range dividend = rangeOf(a);
    const Range divisor = rangeOf(b);
    if (dividend.low >= 0 && dividend.high < divisor.low) return a;
    const Int most = std::min(divisor.high == kInfinity ? kInfinity : divisor.high - 1,
                              dividend.low >= 0 ? dividend.high : kInfinity);
    return intern({AtomKind::Remainder, 0, {a, b}, {0, std::max<Int>(most, 0)}});
  }
  const Division parts = split(a, b.constant());
  if (parts.divisor == 1) return parts.offset;
  if (const AtomNode& inner = atoms_[parts.rest.asAtom()];
      isRemainderByMultiple(inner, parts.divisor))
    return remainder(inner.operands[0], parts.divisor) * parts.scale + parts.offset;
  const Range dividend = rangeOf(parts.rest);
  const Range quotients = quotientRange(dividend, Range::only(parts.divisor));
  // So the parities of neighbours cancel.
  if (parts.divisor == 2 && !isWrap && !quotients.isPoint() && parts.rest.constant() % 2 != 0)
    return (1 - remainder(parts.rest - parts.rest.constant(), 2)) * parts.scale + parts.offset;
  const Polynomial rest = quotients.isPoint() ? parts.rest - times(quotients.low, parts.divisor)
                                              : intern({AtomKind::Remainder,
                                                        isWrap ? 1U : 0U,
                                                        {parts.rest, parts.divisor},
                                                        {0, parts.divisor - 1}});
  return rest * parts.scale + parts.offset;
}

Polynomial Algebra::wrap(const Polynomial& a, const Range& range) {
  return range.covers(rangeOf(a))
             ? a
             : remainder(a - range.low, range.high - range.low + 1, true) + range.low;
}

Polynomial Algebra::choice(Formula condition, const Polynomial& a, const Polynomial& b,
                           bool isLikely) {
  if (condition == kAlways || a == b) return a;
  if (condition == kNever) return b;
  // A choice by the parity of a number, as between two halves of a buffer, is linear in it.
  if (const Polynomial& test = formulas_[condition].polynomial;
      (a - b).isConstant() && test.summands().size() == 1 && test.degree() == 1) {
    const Polynomial bit = Polynomial::of(test.summands()[0].monomial);
    const AtomNode& node = atoms_[bit.asAtom()];
    if (node.kind == AtomKind::Remainder && node.operands[1] == 2 &&
        (test == bit - 1 || test == -bit))
      return b + (a - b) * (test + 1);
  }
  const Polynomial common = isLikely ? 0 : commonPart(a, b);
  const Polynomial& some = a == common ? b : a;
  for (const Atom atom : isLikely ? std::vector<Atom>() : atomsOf(some - common)) {
    const Polynomial size = Polynomial::of(atom);
    const Polynomial x = (a - common).cofactorOf(atom);
    const Polynomial y = (b - common).cofactorOf(atom);
    if (atoms_[atom].isSize && (x * size).degree() + (y * size).degree() > 1 &&
        x * size == a - common && y * size == b - common)
      return common + size * choice(condition, x, y);
  }
  const Int scale = commonDivisor(a - common, b - common);
  const Polynomial x = (a - common).dividedBy(scale);
  const Polynomial y = (b - common).dividedBy(scale);
  return common + intern({isLikely ? AtomKind::Likely : AtomKind::Choice,
                          condition,
                          {x, y},
                          hull(rangeOf(x), rangeOf(y))}) *
                      scale;
}

Polynomial Algebra::minimum(const Polynomial& a, const Polynomial& b) {
  const Range x = rangeOf(a);
  const Range y = rangeOf(b);
  const Range difference = rangeOf(a - b);
  if (difference.high <= 0 || x.high <= y.low) return a;
  if (difference.low >= 0 || y.high <= x.low) return b;
  if (atomIds_.contains({AtomKind::Minimum, 0, {b, a}})) return minimum(b, a);
  return intern({AtomKind::Minimum, 0, {a, b}, {std::min(x.low, y.low), std::min(x.high, y.high)}});
}

Polynomial Algebra::bitAnd(const Polynomial& a, const Polynomial& b) {
  constexpr int kMostEdges = 8;
  if (a == b) return a;
  if (a.isConstant() && !b.isConstant()) return bitAnd(b, a);
  const auto mask = static_cast<std::uint64_t>(b.constant());
  if (a.isConstant()) return a.constant() & b.constant();
  if (b.isConstant() && std::popcount(mask ^ mask << 1) <= kMostEdges) {
    Polynomial runs;
    for (int bit = 0; bit < 64 && mask >> bit != 0;) {
      bit += std::countr_zero(mask >> bit);
      const int length = std::countr_one(mask >> bit);
      runs.add(remainder(quotient(a, Int{1} << bit), Int{1} << length), Int{1} << bit);
      bit += length;
    }
    return runs;
  }
  for (const auto& [high, low] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    const Int step = gcd(high->content(), high->constant());
    if (Range{0, (step & -step) - 1}.covers(rangeOf(*low))) return 0;
  }
  return intern({AtomKind::BitAnd,
                 0,
                 {a, b},
                 {0, std::max<Int>(std::min(rangeOf(a).high, rangeOf(b).high), 0)}});
}

Polynomial Algebra::lowDigitsOf(const Polynomial& a, Int modulus) const {
  Polynomial low = a.constant() % modulus;
  for (const auto& [monomial, coefficient] : a.summands()) {
    if (coefficient % modulus != 0) low.add(Polynomial::of(monomial, coefficient));
  }
  const AtomNode& node = atoms_[low.asAtom()];
  return isRemainderByMultiple(node, modulus) && node.operands[1].constant() > 0
             ? lowDigitsOf(node.operands[0], modulus)
             : low;
}

Polynomial Algebra::bitXor(Polynomial a, Polynomial b, unsigned bits) {
  const Int modulus = Int{1} << bits;
  a = lowDigitsOf(a, modulus);
  b = lowDigitsOf(b, modulus);
  if (bits == 0 || a == b) return 0;
  if (a.isConstant() && b.isConstant()) return (a.constant() ^ b.constant()) & (modulus - 1);
  if (a == 0 || b == 0) return remainder(a + b, modulus);
  for (const auto& [one, key] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    // A second use of a key undoes the first, also where that has been spelled out for a constant.
    const AtomNode& inner = atoms_[one->asAtom()];
    for (unsigned at = 0; inner.kind == AtomKind::BitXor && inner.tag >= bits && at < 2; ++at) {
      if (lowDigitsOf(inner.operands[at], modulus) == *key)
        return remainder(inner.operands[1 - at], modulus);
    }
    if (const Int constant = one->constant();
        constant > 0 && constant < modulus && !key->isConstant() &&
        *one == lowDigitsOf(xorByAnd(*this, remainder(*key, modulus), constant), modulus))
      return constant;
    const Int content = gcd(gcd(key->content(), key->constant()), modulus);
    if (content > 1)
      return remainder(*one, content) +
             bitXor(quotient(*one, content), key->dividedBy(content),
                    bits - std::countr_zero(static_cast<std::uint64_t>(content))) *
                 content;
  }
  if (atomIds_.contains({AtomKind::BitXor, bits, {b, a}})) std::swap(a, b);
  return intern({AtomKind::BitXor, bits, {a, b}, {0, modulus - 1}});
}

std::array<Polynomial, 3> Algebra::membersOfXor(Atom atom) {
  const AtomNode& node = atoms_[atom];
  const Int modulus = Int{1} << node.tag;
  return {remainder(node.operands[0], modulus), remainder(node.operands[1], modulus),
          Polynomial::of(atom)};
}

Polynomial Algebra::withRemainders(Polynomial a) {
  for (std::size_t at = 0; at < a.summands().size(); ++at) {
    const Monomial monomial = a.summands()[at].monomial;
    for (const Atom atom : monomial.degree() > 1 ? monomial.factors() : std::span<const Atom>()) {
      const AtomNode& node = atoms_[atom];
      if (node.kind != AtomKind::Quotient || node.operands[1].isConstant() ||
          rangeOf(node.operands[1]).low < 1)
        continue;
      const auto& [leading, coefficient] = node.operands[1].summands().back();
      const Polynomial scale = Polynomial::of(monomial.without(atom), a.summands()[at].coefficient)
                                   .multipleOf(leading)
                                   .dividedBy(magnitude(coefficient));
      const Polynomial shorter = a + (node.operands[0] - node.operands[1] * Polynomial::of(atom) -
                                      remainder(node.operands[0], node.operands[1])) *
                                         scale;
      if (shorter.summands().size() < a.summands().size()) return withRemainders(shorter);
    }
  }
  return a;
}

Polynomial Algebra::remake(Atom atom, std::vector<Polynomial> operands, Formula condition) {
  const AtomNode& node = atoms_[atom];
  if (operands == node.operands && (!node.isChoice() || condition == node.tag))
    return Polynomial::of(atom);
  switch (node.kind) {
    case AtomKind::Call: return call(node.tag, std::move(operands));
    case AtomKind::Quotient: return quotient(operands[0], operands[1]);
    case AtomKind::Remainder: return remainder(operands[0], operands[1], node.isWrap());
    case AtomKind::Minimum: return minimum(operands[0], operands[1]);
    case AtomKind::BitAnd: return bitAnd(operands[0], operands[1]);
    case AtomKind::BitXor: return bitXor(operands[0], operands[1], node.tag);
    default: return choice(condition, operands[0], operands[1], node.kind == AtomKind::Likely);
  }
}

Formula Algebra::linearDefinitionOf(Atom atom) {
  const AtomNode& node = atoms_[atom];
  if (!node.dividesByVariable()) return definitionOf(atom);
  const Polynomial self = Polynomial::of(atom);
  const Formula isNegative = less(node.operands[0], 0);
  if (node.kind == AtomKind::Quotient) return either(isNegative, atLeastZero(self));
  return either(less(node.operands[1], 1), less(self, node.operands[1]));
}

Formula Algebra::definitionOf(Atom atom) {
  const AtomNode& node = atoms_[atom];
  if (node.kind == AtomKind::Call) return kAlways;
  if (const auto known = definitions_.find(atom); known != definitions_.end()) return known->second;
  const Polynomial self = Polynomial::of(atom);
  const Polynomial& a = node.operands[0];
  const Polynomial& b = node.operands[1];
  const auto ifDivisor = [&](Formula holds) {
    return both(either(less(b, 1), holds), either(less(0, b), equal(self, 0)));
  };
  const auto is = [&](const Polynomial& arm) {
    return both(literal(self - arm, false), literal(arm - self, false));
  };
  Formula definition = kAlways;
  switch (node.kind) {
    case AtomKind::Quotient:
      definition = ifDivisor(both(atMost(b * self, a), less(a, b * self + b)));
      break;
    case AtomKind::Remainder:
      definition = ifDivisor(both(equal(a, b * quotient(a, b) + self), less(self, b)));
      break;
    case AtomKind::Minimum:
      definition =
          all({atMost(self, a), atMost(self, b), either(atMost(a, self), atMost(b, self))});
      break;
    case AtomKind::BitAnd:
      definition = any({less(a, 0), less(b, 0), both(atMost(self, a), atMost(self, b))});
      break;
    case AtomKind::BitXor: {
      const auto [x, y, z] = membersOfXor(atom);
      definition = x.isConstant() || y.isConstant()
                       ? equal(z, xorByAnd(*this, x, y))
                       : all({atMost(x, y + z), atMost(y, x + z), atMost(z, x + y),
                              either(differ(x, y), atMost(z, 0))});
      break;
    }
    default: definition = either(both(node.tag, is(a)), both(negate(node.tag), is(b)));
  }
  return definitions_[atom] = definition;
}

Range Algebra::rangeOf(const Monomial& monomial) const {
  Range range = atoms_[monomial.atoms[0]].range;
  for (const Atom atom : monomial.factors().subspan(1)) range = range * atoms_[atom].range;
  if (monomial.degree() == 2 && monomial.atoms[0] == monomial.atoms[1])
    range.low = std::max<Int>(range.low, 0);
  return range;
}

Range Algebra::rangeOf(const Polynomial& a) const {
  Range range = Range::only(a.constant());
  for (const auto& [monomial, coefficient] : a.summands())
    range = range + rangeOf(monomial) * Range::only(coefficient);
  return range;
}

bool Algebra::isUnsettled(const Polynomial& a) const {
  return std::ranges::any_of(a.summands(), [&](const Polynomial::Summand& one) {
    return std::ranges::any_of(one.monomial.factors(),
                               [&](Atom atom) { return atoms_[atom].isUnsettled; });
  });
}

}  // namespace clprove::arith
