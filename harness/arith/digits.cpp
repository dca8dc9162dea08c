#include "arith/digits.hpp"

#include <iterator>

namespace clprove::arith {

namespace {

constexpr std::size_t kCeilingsOfDigit = 4;
/// A larger constant is a type's, which says little.
constexpr Int kLargestCeiling = Int{1} << 30;

double heightOf(const Algebra& algebra, const absl::flat_hash_map<Atom, double>& heights,
                const Monomial& radix) {
  double sum = 0;
  for (const Atom atom : radix.factors())
    sum += heights.contains(atom)                ? heights.at(atom)
           : algebra.atom(atom).operands.empty() ? 1
                                                 : 0.9;
  return sum;
}

}  // namespace

absl::flat_hash_map<Atom, double> heightsOfSizes(const Algebra& algebra,
                                                 std::span<const Formula> formulas) {
  constexpr unsigned kMostLevels = 4;
  absl::flat_hash_map<Atom, double> heights;
  for (unsigned round = 0; round < kMostLevels; ++round) {
    for (const Formula whole : formulas) {
      for (const Formula part : algebra.conjunctsOf(whole)) {
        const auto summands = algebra.formula(part).polynomial.summands();
        if (summands.size() != 2 || (summands[0].coefficient > 0) == (summands[1].coefficient > 0))
          continue;
        if (!std::ranges::all_of(summands, [&](const Polynomial::Summand& one) {
              return algebra.atom(one.monomial.atoms[0]).isSize;
            }))
          continue;
        const Monomial& large = summands[summands[0].coefficient > 0 ? 0 : 1].monomial;
        const double least =
            heightOf(algebra, heights, summands[summands[0].coefficient > 0 ? 1 : 0].monomial) +
            0.01;
        if (large.degree() == 1 && least > heightOf(algebra, heights, large))
          heights[large.atoms[0]] = least;
      }
    }
  }
  return heights;
}

bool Digits::isSize(const Monomial& monomial) const {
  return std::ranges::all_of(monomial.factors(),
                             [&](Atom atom) { return algebra_.atom(atom).isSize; });
}

std::vector<Digits::Digit> Digits::digitsOf(const Polynomial& a) const {
  std::vector<Digit> digits;
  for (const auto& [monomial, coefficient] : a.summands()) {
    Monomial radix;
    Monomial rest;
    for (const Atom atom : monomial.factors())
      (algebra_.atom(atom).isSize ? radix : rest) =
          (algebra_.atom(atom).isSize ? radix : rest) * Monomial{{atom}};
    if (radix.degree() == 0 || rest.degree() == 0) continue;
    if (std::ranges::count(digits, radix, &Digit::radix) == 0) digits.push_back({radix});
    std::ranges::find(digits, radix, &Digit::radix)->value.add(Polynomial::of(rest, coefficient));
  }
  for (Digit& digit : digits) digit.value = digit.value.dividedBy(digit.value.content());
  return digits;
}

std::optional<Reason> Digits::isNatural(const Monomial& radix) {
  Reason reason = 0;
  for (const Atom atom : radix.factors()) {
    if (algebra_.atom(atom).range.low >= 0) continue;
    if (!lows_.contains(atom)) lows_[atom] = relaxation_.boundsOf(Polynomial::of(atom)).low;
    if (lows_[atom].value < 0) return std::nullopt;
    reason |= lows_[atom].reason;
  }
  return reason;
}

std::vector<Held> Digits::fromGuards() {
  std::vector<Held> lemmas;
  for (const Held& guard : inequalities_) {
    const Polynomial& slack = algebra_.formula(guard.formula).polynomial;
    std::vector<Polynomial::Summand> varying;
    std::ranges::copy_if(slack.summands(), std::back_inserter(varying),
                         [&](const Polynomial::Summand& one) { return !isSize(one.monomial); });
    if (varying.empty() || magnitude(slack.constant()) > kLargestCeiling) continue;
    for (const Held& target : broken_) {
      const Polynomial& index = algebra_.formula(target.formula).polynomial;
      const Polynomial multiples = index.multipleOf(varying[0].monomial);
      for (const auto& [radix, scale] : multiples.summands()) {
        const bool cancels =
            isSize(radix) && (scale > 0) != (varying[0].coefficient > 0) &&
            std::ranges::all_of(
                varying, [&, radix = radix, scale = scale](const Polynomial::Summand& one) {
                  return times(index.coefficientOf(one.monomial * radix), varying[0].coefficient) ==
                         times(one.coefficient, scale);
                });
        if (const auto reason = cancels ? isNatural(radix) : std::nullopt)
          lemmas.push_back(
              {algebra_.atLeastZero(slack * Polynomial::of(radix)), guard.reason | *reason});
      }
    }
  }
  return lemmas;
}

/// `a < b * c` gives `a / b < c`.
void Digits::boundQuotient(Atom atom, std::vector<Held>& lemmas) {
  const AtomNode& node = algebra_.atom(atom);
  const Polynomial& divisor = node.operands[1];
  if (divisor.isConstant() || divisor.summands().back().coefficient < 0) return;
  const auto& [leading, scale] = divisor.summands().back();
  for (const auto& [ceiling, parts, reason] :
       relaxation_.ceilingsOf(node.operands[0], [&](const Monomial& one) { return isSize(one); })) {
    const Polynomial count = ceiling.multipleOf(leading).dividedBy(scale * parts);
    if (count == 0 || algebra_.rangeOf(divisor * count * parts - ceiling).low < 1) continue;
    lemmas.push_back(
        {algebra_.either(algebra_.less(divisor, 1), algebra_.less(Polynomial::of(atom), count)),
         reason});
  }
}

std::vector<Held> Digits::fromCeilings() {
  std::vector<Held> lemmas;
  for (const Monomial& column : relaxation_.columns()) {
    const AtomNode& node = algebra_.atom(column.atoms[0]);
    if (column.degree() == 1 && node.kind == AtomNode::Kind::Quotient && !node.isSize)
      boundQuotient(column.atoms[0], lemmas);
  }
  if (std::ranges::any_of(lemmas, [&](const Held& lemma) { return !point_.holds(lemma.formula); }))
    return lemmas;
  std::vector<std::pair<Monomial, Polynomial>> done;
  for (const Held& target : broken_) {
    for (const auto& [radix, value] : digitsOf(algebra_.formula(target.formula).polynomial)) {
      const std::optional<Reason> natural = isNatural(radix);
      if (!natural || std::ranges::count(done, std::pair(radix, value)) != 0) continue;
      done.emplace_back(radix, value);
      std::vector<std::pair<std::size_t, Held>> ranked;
      for (const auto& [ceiling, parts, reason] :
           relaxation_.ceilingsOf(value, [&](const Monomial& one) { return isSize(one); })) {
        if (magnitude(ceiling.constant()) > kLargestCeiling * parts ||
            ceiling.degree() + radix.degree() > radix.atoms.size())
          continue;
        const Polynomial product = (ceiling - value * parts) * Polynomial::of(radix);
        const std::size_t fresh = std::ranges::count_if(
            product.summands(), [&, radix = radix](const Polynomial::Summand& one) {
              return one.monomial != radix && !relaxation_.has(one.monomial);
            });
        ranked.emplace_back(4 * fresh + (ceiling.isConstant() ? 3 : ceiling.summands().size()),
                            Held{algebra_.atLeastZero(product), reason | *natural});
      }
      std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
      for (std::size_t at = 0; at < std::min(ranked.size(), kCeilingsOfDigit); ++at)
        lemmas.push_back(ranked[at].second);
    }
  }
  return lemmas;
}

std::vector<Held> Digits::fromDivisors() {
  std::vector<Held> lemmas;
  for (const Monomial& whole : relaxation_.columns()) {
    if (whole.degree() == 1 || !isSize(whole) || !isNatural(whole)) continue;
    for (const Monomial& part : relaxation_.columns()) {
      const Polynomial rest =
          part.degree() < whole.degree() ? Polynomial::of(whole).multipleOf(part) : 0;
      if (rest == 0) continue;
      const Range range = algebra_.rangeOf(rest);
      for (const Polynomial& slack : {rest - std::max<Int>(range.low, 0),
                                      range.high <= kLargestCeiling ? range.high - rest : 0}) {
        if (point_(slack * Polynomial::of(part)) < 0)
          lemmas.push_back({algebra_.atLeastZero(slack * Polynomial::of(part)), *isNatural(whole)});
      }
    }
  }
  return lemmas;
}

std::vector<Held> Digits::fromOrderedSizes() {
  std::vector<Held> lemmas;
  for (const Monomial& small : relaxation_.columns()) {
    if (small.degree() == 1 || !isSize(small)) continue;
    for (const Atom factor : small.factors()) {
      const Monomial common = small.without(factor);
      for (const Monomial& large : relaxation_.columns()) {
        const Polynomial other = large.degree() == small.degree() && large != small && isSize(large)
                                     ? Polynomial::of(large).multipleOf(common)
                                     : 0;
        const Polynomial gap = other - Polynomial::of(factor);
        if (other == 0 || point_(gap) < 0 || point_(gap * Polynomial::of(common)) >= 0 ||
            !isNatural(common))
          continue;
        if (const Elimination::Bound low = relaxation_.boundsOf(gap).low; low.value >= 0)
          lemmas.push_back({algebra_.atLeastZero(gap * Polynomial::of(common)),
                            low.reason | *isNatural(common)});
      }
    }
  }
  return lemmas;
}

std::optional<Digits::Split> Digits::byHighestDigit(
    const absl::flat_hash_map<Atom, double>& heights, const std::function<bool(Formula)>& isNew,
    bool triesLower) {
  for (const Held& side : inequalities_) {
    const Polynomial& index = algebra_.formula(side.formula).polynomial;
    if (index.degree() < 2 || index.summands().back().coefficient < 0) continue;
    const auto other =
        std::ranges::find(inequalities_, algebra_.atLeastZero(-index), &Held::formula);
    std::vector<Digit> digits =
        other == inequalities_.end() ? std::vector<Digit>() : digitsOf(index);
    std::ranges::stable_sort(
        digits, {}, [&](const Digit& digit) { return -heightOf(algebra_, heights, digit.radix); });
    for (const auto& [radix, value] : digits) {
      const std::optional<Reason> natural = isNatural(radix);
      if (!natural) break;
      const Int scale = index.coefficientOf(value.summands()[0].monomial * radix) /
                        value.summands()[0].coefficient;
      const Polynomial digit = value + index.coefficientOf(radix) / scale;
      const Polynomial x = Polynomial::of(radix);
      Split split{
          .lemmas = {algebra_.atLeastZero(x * (digit - 1)), algebra_.atLeastZero(x * (-digit - 1))},
          .isZero =
              algebra_.both(algebra_.equal(digit, 0), algebra_.equal(index, x * digit * scale)),
          .equation = index};
      split.cases = {
          algebra_.any({algebra_.both(algebra_.less(0, digit), split.lemmas[0]),
                        algebra_.both(algebra_.less(digit, 0), split.lemmas[1]), split.isZero}),
          side.reason | other->reason | *natural};
      if (isNew(split.cases.formula)) return split;
      if (!triesLower) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace clprove::arith
