#include "summary/results/alignment.hpp"

#include "summary/facts/inverse.hpp"

namespace clprove::summary {

namespace {

constexpr std::size_t kMostAlignments = 4;

/// An index that tells one instance of a part from another, with what it is an index into.
struct Key {
  std::uint64_t kind;
  Polynomial index;
};

void collectKeys(Values& values, Term body, Formula domain, arith::Substitution& plain,
                 std::vector<Key>& keys) {
  arith::Algebra& algebra = values.indices.algebra;
  std::vector<Formula> conditions{domain};
  for (const Term term : values.leavesOf(body)) {
    const Leaf& leaf = *values.leafOf(term);
    if (leaf.kind == Leaf::Kind::Cell || leaf.kind == Leaf::Kind::Number)
      keys.push_back({leaf.kind == Leaf::Kind::Cell ? leaf.table + 1 : 0, plain(leaf.index)});
    if (leaf.kind == Leaf::Kind::Condition) conditions.push_back(leaf.condition);
    if (leaf.kind != Leaf::Kind::Fold) continue;
    for (const Atom variable : leaf.variables) plain.set(variable, 0);
    collectKeys(values, leaf.body, leaf.condition, plain, keys);
  }
  for (const Atom atom : std::vector(algebra.atomsOf(algebra.all(conditions)))) {
    const arith::AtomNode& node = algebra.atom(atom);
    if (node.kind == arith::AtomNode::Kind::Call && node.operands.size() == 1)
      keys.push_back({(std::uint64_t{node.tag} + 1) << 32, plain(node.operands[0])});
  }
}

std::vector<Key> keysOf(Values& values, const Part& part) {
  arith::Substitution plain(values.indices.algebra);
  plain.hopesFor = arith::Substitution::kAnyAtom;
  std::vector<Key> keys;
  collectKeys(values, part.body, part.domain, plain, keys);
  if (!part.variables.empty())
    std::erase_if(keys, [&](const Key& key) {
      return !values.indices.restsOnAny(key.index, part.variables);
    });
  std::ranges::stable_sort(keys, {}, [](const Key& key) {
    return std::pair(key.index.degree(), key.index.summands().size());
  });
  return keys;
}

/// Solves equations for the variables of a part.
class Matcher {
 public:
  Matcher(Indices& indices, const Part& part) : indices_(indices), part_(part) {}

  /// Like atoms on both sides, such as two clamps, are matched by their operands.
  void match(Polynomial pattern, Polynomial target) {
    for (const auto& [monomial, coefficient] :
         std::vector(pattern.summands().begin(), pattern.summands().end())) {
      const auto factors = monomial.factors();
      const auto own = std::ranges::find_if(factors, [&](Atom atom) {
        return !algebra_.atom(atom).operands.empty() && isOpen(Polynomial::of(atom));
      });
      const Atom like = own == factors.end()
                            ? 0
                            : counterpartIn(target, *own, monomial.without(*own), coefficient);
      if (like == 0) continue;
      pattern.add(Polynomial::of(monomial, coefficient), -1);
      target.add(Polynomial::of(monomial.without(*own) * arith::Monomial{{like}}, coefficient), -1);
      const std::vector<Polynomial>& mine = algebra_.atom(*own).operands;
      std::vector<Polynomial> theirs = algebra_.atom(like).operands;
      for (std::size_t at = 0; at < mine.size(); ++at) {
        if (!isOpen(mine[at]) && mine.size() == 2 && mine[at] == theirs[1 - at])
          std::swap(theirs[0], theirs[1]);
      }
      for (std::size_t at = 0; at < mine.size(); ++at) match(mine[at], theirs[at]);
    }
    if (isOpen(pattern)) equations_.emplace_back(std::move(pattern), std::move(target));
  }

  Mapping solve() {
    Inverse inverse(algebra_, part_.variables);
    arith::Substitution plain(algebra_);
    plain.hopesFor = arith::Substitution::kAnyAtom;
    // A condition such as `id >= 255` may leave its variables one value.
    for (const Formula part : algebra_.conjunctsOf(plain(part_.domain))) {
      const Polynomial& slack = algebra_.formula(part).polynomial;
      // One such as `k / 8 >= 511` or `id % 32 <= 0` leaves several.
      const bool isOfDigit = std::ranges::any_of(slack.summands(), [&](const auto& one) {
        const arith::AtomNode::Kind kind = algebra_.atom(one.monomial.atoms[0]).kind;
        return kind == arith::AtomNode::Kind::Quotient || kind == arith::AtomNode::Kind::Remainder;
      });
      if (!slack.isConstant() && !isOfDigit && algebra_.rangeOf(slack).high == 0)
        inverse.solve(slack, 0);
    }
    inverse.expect(plain(part_.domain));
    if (restsOnTable(part_.domain)) {
      // Where data says which instances count, only an index without data is sure to help.
      std::ranges::stable_sort(equations_, {},
                               [&](const auto& one) { return !isLinear(one.first); });
    }
    for (const auto& [pattern, target] : equations_) inverse.solve(pattern, target);
    inverse.solveWithin(plain(part_.domain));
    Mapping mapping = inverse.finish();
    for (auto& [variable, value] : mapping) {
      if (isOpen(value)) value = 0;
    }
    return mapping;
  }

 private:
  bool isOpen(const Polynomial& a) { return indices_.restsOnAny(a, part_.variables); }

  bool restsOnTable(Formula formula) {
    return std::ranges::any_of(algebra_.atomsOf(formula), [&](Atom atom) {
      const arith::AtomNode& node = algebra_.atom(atom);
      return node.kind == arith::AtomNode::Kind::Call && node.operands.size() == 1 &&
             isOpen(node.operands[0]);
    });
  }

  /// Whether the variables are within no other atom.
  bool isLinear(const Polynomial& a) {
    return std::ranges::all_of(algebra_.atomsOf(a), [&](Atom atom) {
      return algebra_.atom(atom).operands.empty() || !isOpen(Polynomial::of(atom));
    });
  }

  Atom counterpartIn(const Polynomial& target, Atom atom, const arith::Monomial& others,
                     Int scale) {
    const arith::AtomNode& own = algebra_.atom(atom);
    for (const auto& [monomial, coefficient] : target.summands()) {
      for (const Atom factor :
           coefficient == scale ? monomial.factors() : std::span<const Atom>()) {
        const arith::AtomNode& node = algebra_.atom(factor);
        const bool isDivision = own.kind == arith::AtomNode::Kind::Quotient ||
                                own.kind == arith::AtomNode::Kind::Remainder;
        if (node.kind == own.kind && node.operands.size() == own.operands.size() &&
            (own.isChoice() || node.tag == own.tag) &&
            (!isDivision || node.operands[1] == own.operands[1]) &&
            monomial.without(factor) == others)
          return factor;
      }
    }
    return 0;
  }

  Indices& indices_;
  arith::Algebra& algebra_ = indices_.algebra;
  const Part& part_;
  std::vector<std::pair<Polynomial, Polynomial>> equations_;
};

}  // namespace

arith::Substitution substitutionOf(arith::Algebra& algebra, const Mapping& mapping) {
  arith::Substitution substitution(algebra);
  for (const auto& [variable, value] : mapping) substitution.set(variable, value);
  return substitution;
}

std::vector<Alignment> alignmentsOf(Values& values, const Part& first, const Part& second) {
  if (first.variables.empty() && second.variables.empty()) return {{}};
  Indices& indices = values.indices;
  const std::vector<Key> mine = keysOf(values, first);
  const std::vector<Key> theirs = keysOf(values, second);
  std::vector<Alignment> all;
  const auto add = [&](const std::vector<std::pair<Polynomial, Polynomial>>& pairs) {
    Matcher forward(indices, second);
    Matcher back(indices, first);
    for (const auto& [own, other] : pairs) {
      forward.match(other, own);
      back.match(own, other);
    }
    Alignment alignment{forward.solve(), back.solve()};
    if (std::ranges::none_of(all, [&](const Alignment& old) {
          return old.forward == alignment.forward && old.back == alignment.back;
        }))
      all.push_back(std::move(alignment));
  };
  for (std::size_t lead = 0; lead < mine.size() * theirs.size() && all.size() < kMostAlignments;
       ++lead) {
    std::vector<Key> left = mine;
    std::vector<Key> right = theirs;
    std::swap(left[0], left[lead / theirs.size()]);
    std::swap(right[0], right[lead % theirs.size()]);
    if (left[0].kind != right[0].kind) continue;
    std::vector<std::pair<Polynomial, Polynomial>> pairs;
    for (const Key& key : left) {
      const auto like = std::ranges::find(right, key.kind, &Key::kind);
      if (like == right.end()) continue;
      pairs.emplace_back(key.index, like->index);
      right.erase(like);
    }
    add(pairs);
  }
  // With no cell to go by, as in a count, the variables may simply correspond.
  std::vector<std::pair<Polynomial, Polynomial>> pairs;
  for (std::size_t at = 0; at < std::min(first.variables.size(), second.variables.size()); ++at)
    pairs.emplace_back(Polynomial::of(first.variables[at]), Polynomial::of(second.variables[at]));
  if (all.empty()) add(pairs);
  return all;
}

Mapping anyInstanceOf(Values& values, const Part& part) {
  return Matcher(values.indices, part).solve();
}

}  // namespace clprove::summary
