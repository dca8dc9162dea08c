// The part of Comparison that pairs off the instances of two folds.
//
// For any maps f and g between two parts, the instances v with f(v) in the second and g(f(v)) = v
// correspond one to one with the instances u with g(u) in the first and f(g(u)) = u. Where their
// values are equal, both are struck out. The folds are equal if nothing is left.
#include <absl/cleanup/cleanup.h>

#include <utility>

#include "summary/results/comparison.hpp"
#include "summary/results/operators.hpp"
#include "summary/results/progressions.hpp"
#include "term/float_bits.hpp"

namespace clprove::summary {

namespace {

/// With more parts that have no variables, a small fold on the other side is spelled out first.
constexpr std::size_t kFewSingles = 4;

bool isSingle(const Part& part) { return part.variables.empty(); }

}  // namespace

Parts Comparison::simplified(Context context, Parts parts) {
  for (Part& part : parts) {
    part.domain = indices_.shortened(context, indices_.decide(context, part.domain));
    if (part.domain != kNever)
      part.body = values_.simplify(indices_.prover.extend(context, part.domain), part.body);
  }
  std::erase_if(parts, [](const Part& part) { return part.domain == kNever; });
  return parts;
}

std::pair<Formula, Term> Comparison::pairedIn(Context context, const Part& own, const Part& other,
                                              const Mapping& guess, const Mapping& back) {
  const Context inside = indices_.prover.extend(context, own.domain);
  Mapping there;
  for (const auto& [variable, value] : guess) there[variable] = indices_.simplify(inside, value);
  const auto [isThere, value] = ranges.instanceOf(other, there);
  const Formula exists = indices_.decide(inside, isThere);
  std::vector<Formula> returns;
  arith::Substitution partner = substitutionOf(algebra_, there);
  for (const Atom variable : exists == kNever ? std::vector<Atom>() : own.variables) {
    const Context both = indices_.prover.extend(inside, exists);
    const Polynomial again = indices_.simplify(both, partner(back.at(variable)));
    if (!indices_.areEqual(both, again, Polynomial::of(variable)))
      returns.push_back(algebra_.equal(again, Polynomial::of(variable)));
  }
  return std::pair(algebra_.both(exists, algebra_.all(returns)), value);
}

void Comparison::cancel(Context context, Part& actual, Part& expected) {
  for (Alignment& alignment : alignmentsOf(values_, actual, expected)) {
    const auto [isPaired, value] =
        pairedIn(context, actual, expected, alignment.forward, alignment.back);
    const Context inside = indices_.prover.extend(context, actual.domain);
    if (indices_.excludes(inside, isPaired, arith::Effort::Medium) ||
        !compare(indices_.prover.extend(inside, isPaired), actual.body, value))
      continue;
    const Formula isTaken =
        pairedIn(context, expected, actual, alignment.back, alignment.forward).first;
    for (const auto& [part, struck] :
         {std::pair(&actual, isPaired), std::pair(&expected, isTaken)}) {
      part->domain = algebra_.both(part->domain, algebra_.negate(struck));
      if (indices_.excludes(context, part->domain, arith::Effort::Medium)) part->domain = kNever;
    }
    if (actual.domain == kNever || expected.domain == kNever) return;
  }
}

bool Comparison::cancelOut(Context context, Op op, Parts actual, Parts expected) {
  const Type type = store_.type((actual.empty() ? expected : actual).at(0).body);
  absl::flat_hash_map<Term, std::vector<Part*>> singles;
  for (Part& part : expected) {
    if (isSingle(part)) singles[part.body].push_back(&part);
  }
  for (Part& part : actual) {
    for (Part* other : isSingle(part) ? singles[part.body] : std::vector<Part*>()) {
      if (part.domain == other->domain) part.domain = other->domain = kNever;
      if (part.domain != kNever && other->domain != kNever) cancel(context, part, *other);
    }
  }
  const auto dropEmpty = [&] {
    for (Parts* side : {&actual, &expected})
      std::erase_if(*side, [](const Part& part) { return part.domain == kNever; });
  };
  dropEmpty();
  const auto isPlain = [&](const Part& part) {
    return isSingle(part) && part.domain == kAlways && !store_.has(part.body, Values::kHasFold);
  };
  for (Part& part : actual) {
    for (Part& other : expected) {
      if (part.domain != kNever && other.domain != kNever && !(isPlain(part) && isPlain(other)))
        cancel(context, part, other);
    }
  }
  const Term none = values_.identity(op, type);
  std::array<Term, 2> rests{none, none};
  for (const bool isActual : {true, false}) {
    for (const Part& part : isActual ? actual : expected) {
      if (indices_.excludes(context, part.domain)) continue;
      Term& rest = rests[isActual ? 0 : 1];
      if (isSingle(part)) {
        rest = values_.combine(op, rest, values_.choose(part.domain, part.body, none));
      } else if (const Context inside = indices_.prover.extend(context, part.domain);
                 !(isActual ? compare(inside, part.body, none)
                            : compare(inside, none, part.body))) {
        return false;
      }
    }
  }
  return compare(context, rests[0], rests[1], false);
}

/// For an idempotent operator it is enough that each value is among the other side's.
bool Comparison::covers(Context context, const Parts& all, Part part, bool isActual, Op op) {
  if (std::ranges::count(all, part) != 0) return true;
  const Type type = store_.type(part.body);
  // No finite input lies beyond the last float.
  const bool isLast =
      type.isFloat() && store_.isConstant(part.body) &&
      store_.immediate(part.body) + 1 == store_.immediate(values_.identity(op, type));
  for (const Part& other : all) {
    const Leaf* leaf = values_.leafOf(other.body);
    if (isLast && leaf != nullptr && leaf->kind == Leaf::Kind::Cell &&
        ranges.isInhabited(indices_.prover.extend(context, part.domain), other))
      return true;
    for (Alignment& alignment : alignmentsOf(values_, part, other)) {
      const Context inside = indices_.prover.extend(context, part.domain);
      for (auto& [variable, index] : alignment.forward) index = indices_.simplify(inside, index);
      const auto [isThere, value] = ranges.instanceOf(other, alignment.forward);
      const auto agreesWhere = [&, value = value](Formula where) {
        const Context both = indices_.prover.extend(inside, where);
        return !indices_.excludes(inside, where, arith::Effort::Medium) &&
               (isActual ? compare(both, part.body, value) : compare(both, value, part.body));
      };
      // The partner may be another instance's, but not where it leads back.
      Formula exists = indices_.decide(inside, isThere);
      if (!agreesWhere(exists)) {
        const Formula isPaired =
            pairedIn(context, part, other, alignment.forward, alignment.back).first;
        const Leaf* mine = values_.leafOf(part.body);
        const Leaf* theirs = values_.leafOf(value);
        const bool areCells = mine != nullptr && theirs != nullptr &&
                              mine->kind == Leaf::Kind::Cell && theirs->kind == mine->kind;
        const Formula narrower =
            areCells ? algebra_.both(exists, algebra_.equal(mine->index, theirs->index)) : isPaired;
        if (std::exchange(exists, narrower) == narrower || !agreesWhere(exists)) continue;
      }
      part.domain = algebra_.both(part.domain, algebra_.negate(exists));
      if (indices_.excludes(context, part.domain)) return true;
    }
  }
  const Context inside = indices_.prover.extend(context, part.domain);
  const Term none = values_.identity(op, type);
  return isActual ? compare(inside, part.body, none) : compare(inside, none, part.body);
}

bool Comparison::haveSameParts(Context context, Op op, Term actual, Term expected,
                               bool distributes) {
  if (distributes && op != Op::Add && op != Op::FAdd) return false;
  ++depth_;
  const absl::Cleanup onReturn = [this] { --depth_; };
  Distributes isFactor;
  if (distributes)
    isFactor = [&](Term factor, bool divides) {
      return isFinite(context, factor) && (!divides || !ranges.of(context, factor).contains(0) ||
                                           ranges.isPositive(context, factor));
    };
  Parts mine = simplified(context, partsOf(values_, op, actual, isFactor));
  Parts theirs = simplified(context, partsOf(values_, op, expected, isFactor));
  if (!std::ranges::all_of(theirs, isSingle)) mine = rolledUp(values_, mine);
  if (!std::ranges::all_of(mine, isSingle)) theirs = rolledUp(values_, theirs);
  const auto isWhole = [](const Parts& parts, Term term) { return parts == Parts{{.body = term}}; };
  if (isWhole(mine, actual) && isWhole(theirs, expected)) return false;
  if (mine.empty() && theirs.empty()) return true;
  const auto agree = [&](const Parts& left, const Parts& right) {
    if (!isIdempotent(op))
      return (left.empty() && right.empty()) || cancelOut(context, op, left, right);
    const auto isCovered = [&](const Parts& some, const Parts& all, bool isActual) {
      return std::ranges::all_of(some, [&](const Part& part) {
        return !(store_.type(part.body).isFloat() && values_.rangeOf(part.body).mayBeNan) &&
               covers(context, all, part, isActual, op);
      });
    };
    return isCovered(left, right, true) && isCovered(right, left, false);
  };
  const auto byExpansion = [&] {
    const Parts left = expanded(values_, mine);
    const Parts right = expanded(values_, theirs);
    return (left != mine || right != theirs) &&
           agree(simplified(context, left), simplified(context, right));
  };
  const auto byMerging = [&] {
    const Parts left = merged(values_, op, mine);
    const Parts right = merged(values_, op, theirs);
    const auto hasVariables = [](const Parts& parts) {
      return !std::ranges::all_of(parts, isSingle);
    };
    return hasVariables(mine) && hasVariables(theirs) && (left != mine || right != theirs) &&
           agree(left, right);
  };
  const bool hasManySingles =
      std::max(std::ranges::count_if(mine, isSingle), std::ranges::count_if(theirs, isSingle)) >
      std::ptrdiff_t{kFewSingles};
  const bool areSame = (hasManySingles && byExpansion()) || agree(mine, theirs) || byMerging();
  // A cell that the reference only copies may be NaN, and an extremum would drop that.
  const Leaf* leaf = values_.leafOf(expected);
  const bool mayCopy = (op == Op::FMin || op == Op::FMax) && !asCombination(values_, expected) &&
                       (leaf == nullptr || leaf->op != op);
  if (areSame && (mayCopy || (distributes && op == Op::FAdd))) takeInputsForFinite();
  return areSame;
}

}  // namespace clprove::summary
