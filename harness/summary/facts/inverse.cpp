#include "summary/facts/inverse.hpp"

#include <cmath>
#include <utility>

namespace clprove::summary {

using arith::Atom;
using arith::AtomNode;
using arith::Int;
using arith::Polynomial;

namespace {

constexpr unsigned kDeepestDigit = 8;

/// A size is taken to be larger than any constant.
double weightOf(const Polynomial& radix) {
  double weight = static_cast<double>(radix.constant());
  for (const auto& [monomial, coefficient] : radix.summands())
    weight += static_cast<double>(coefficient) * std::pow(1e12, monomial.degree());
  return weight;
}

/// The operands of an operation, and a value for the first.
using Dividends = std::vector<std::pair<std::vector<Polynomial>, Polynomial>>;

/// Adds up what is known of different digits of one number, as of `t / 64`, `t / 4 % 8` and
/// `t % 4`.
std::vector<std::pair<Polynomial, Polynomial>> fromFields(const arith::Algebra& algebra,
                                                          const Dividends& dividends) {
  std::vector<std::pair<Polynomial, Polynomial>> numbers;
  for (auto [operands, value] : dividends) {
    const bool isField = operands.size() == 2 && operands[1].isConstant();
    Polynomial number = operands[0];
    if (const AtomNode& node = algebra.atom(number.asAtom());
        isField && node.kind == AtomNode::Kind::Quotient && node.operands[1].isConstant()) {
      value = value * node.operands[1];
      number = node.operands[0];
    }
    const auto same = std::ranges::find(numbers, number, [](const auto& one) { return one.first; });
    isField&& same != numbers.end() ? same->second.add(value)
                                    : void(numbers.emplace_back(number, value));
  }
  return numbers;
}

}  // namespace

bool Inverse::isUnknown(Atom atom) {
  return std::ranges::any_of(algebra_.atomsOf(Polynomial::of(atom)), [&](Atom part) {
    return std::ranges::count(unknowns_, part) != 0 && !values_.contains(part);
  });
}

/// Writes `i + i / 32` as `33 * (i / 32) + i % 32`.
Polynomial Inverse::withDigits(Polynomial index) {
  for (const Atom atom : algebra_.atomsOf(index)) {
    const AtomNode& node = algebra_.atom(atom);
    if (node.kind != AtomNode::Kind::Quotient || !isUnknown(atom) ||
        node.operands[0].isConstant() || index.cofactorOf(atom) == 0)
      continue;
    const auto& [monomial, coefficient] = node.operands[0].summands()[0];
    const Polynomial digits = node.operands[1] * Polynomial::of(atom) +
                              algebra_.remainder(node.operands[0], node.operands[1]);
    const Polynomial scale =
        monomial.degree() == 1
            ? index.cofactorOf(monomial.atoms[0]).dividedBy(arith::magnitude(coefficient))
            : 0;
    if (coefficient > 0) index.add((digits - node.operands[0]) * scale);
  }
  return index;
}

/// What is plainly a multiple goes to the quotient as it is.
std::pair<Polynomial, Polynomial> Inverse::divide(const Polynomial& a, const Polynomial& b) {
  // Stores that differ by a constant then share one quotient and remainder of the target.
  if (const Polynomial varying = a - a.constant(); b.isConstant() && a.constant() != 0 &&
                                                   algebra_.rangeOf(varying).high >= b.constant() &&
                                                   varying.summands().size() == 1) {
    const Polynomial low = algebra_.remainder(varying, b) + a.constant();
    return {algebra_.quotient(varying, b) + algebra_.quotient(low, b), algebra_.remainder(low, b)};
  }
  Polynomial whole;
  if (!b.isConstant()) {
    const auto& [leading, scale] = b.summands().back();
    if (scale > 0) whole = a.multipleOf(leading).dividedBy(scale);
  }
  const Polynomial rest = a - whole * b;
  return {whole + algebra_.quotient(rest, b), algebra_.remainder(rest, b)};
}

/// The other digits have been solved, and give the key. The open operand is the one that they have
/// not reached.
std::pair<Polynomial, Polynomial> Inverse::unswizzled(const Polynomial& index,
                                                      const Polynomial& target, const Digit& digit,
                                                      const Polynomial& value) {
  arith::Substitution guess(algebra_);
  for (const Atom atom : unknowns_)
    guess.set(atom, values_.contains(atom) ? values_[atom] : algebra_.atom(atom).range.low);
  const AtomNode& node = algebra_.atom(digit.atom);
  const std::array<Polynomial, 3> members = algebra_.membersOfXor(digit.atom);
  const auto isOpen = [&](unsigned at) {
    return guess(members[at]).isConstant() && !members[at].isConstant();
  };
  const unsigned open = isOpen(1) && !isOpen(0) ? 1 : 0;
  const Polynomial& operand = node.operands[open];
  // Where it has no higher bits that the index lacks, it need not be cut.
  const bool isWhole = std::ranges::none_of(algebra_.atomsOf(operand),
                                            [&](Atom atom) { return values_.contains(atom); });
  return {index + ((isWhole ? operand : members[open]) - members[2]) * digit.radix,
          target + (algebra_.bitXor(value, guess(node.operands[1 - open]), node.tag) -
                    algebra_.remainder(value, node.range.high + 1)) *
                       digit.radix};
}

void Inverse::solve(const Polynomial& index, const Polynomial& target) {
  if (depth_ == kDeepestDigit) return;
  arith::Substitution known(algebra_);
  for (const auto& [atom, value] : values_) known.set(atom, value);
  const Polynomial form = withDigits(known(index));
  std::vector<Digit> digits;
  Int column = reading_ == Reading::Matrix ? form.constant() : 0;
  Polynomial rest = target - (form.constant() - column);
  for (const auto& [monomial, coefficient] : form.summands()) {
    const auto factors = monomial.factors();
    const auto digit = std::ranges::find_if(factors, [&](Atom atom) { return isUnknown(atom); });
    if (digit == factors.end()) {
      rest.add(Polynomial::of(monomial, coefficient), -1);
      continue;
    }
    if (std::ranges::count(digits, *digit, &Digit::atom) == 0) digits.push_back({*digit});
    std::ranges::find(digits, *digit, &Digit::atom)
        ->radix.add(Polynomial::of(monomial.without(*digit), coefficient));
  }
  std::ranges::stable_sort(digits, {},
                           [](const Digit& digit) { return -std::abs(weightOf(digit.radix)); });
  // Each digit counts up from the end that adds least.
  const auto endOf = [&](const Digit& digit) {
    const arith::Range range = algebra_.atom(digit.atom).range;
    const Int end = weightOf(digit.radix) < 0 ? range.high : range.low;
    return &digit == digits.data() || arith::magnitude(end) > 1 << 20 ? 0 : end;
  };
  for (const Digit& digit : digits) rest.add(digit.radix, -endOf(digit));
  Dividends dividends;
  const std::map<Atom, Polynomial> before = values_;
  std::optional<std::pair<Digit, Polynomial>> swizzle;
  // Digits whose radices are multiples of one size make up a row number, which is found first.
  const auto scaleOf = [](const Digit& digit) {
    return arith::gcd(digit.radix.content(), digit.radix.constant());
  };
  const auto sizeOf = [&](const Digit& digit) {
    return digit.radix.dividedBy(scaleOf(digit)) * (weightOf(digit.radix) < 0 ? -1 : 1);
  };
  Polynomial size = 1;
  Polynomial belowSize;
  for (const Digit& digit : digits) {
    const int sign = weightOf(digit.radix) < 0 ? -1 : 1;
    if (sizeOf(digit) != size) {
      if (size != 1) rest = reading_ == Reading::Matrix ? belowSize : rest * size + belowSize;
      size = sizeOf(digit);
      Int unit = 0;
      for (const Digit& other : digits)
        unit = arith::gcd(unit, sizeOf(other) == size ? scaleOf(other) : 0);
      if (reading_ == Reading::Matrix) unit = 1;
      if (size != 1) {
        std::tie(rest, belowSize) = divide(rest, size * unit);
        rest = rest * unit;
      }
    }
    if (size == 1) rest = rest - std::exchange(column, 0);
    const auto [quotient, remainder] = divide(rest, scaleOf(digit));
    const Polynomial value = quotient * sign + endOf(digit);
    rest = remainder;
    const AtomNode& node = algebra_.atom(digit.atom);
    if (std::ranges::count(unknowns_, digit.atom) != 0) {
      values_[digit.atom] = value;
    } else if (node.kind == AtomNode::Kind::Quotient || node.kind == AtomNode::Kind::Remainder) {
      // A quotient goes with its remainder, however that is spelled.
      const auto rest = std::ranges::find_if(digits, [&](const Digit& other) {
        const AtomNode& theirs = algebra_.atom(other.atom);
        return theirs.kind == AtomNode::Kind::Remainder &&
               algebra_.quotient(theirs.operands[0], theirs.operands[1]).asAtom() == digit.atom;
      });
      const std::vector<Polynomial>& operands =
          rest == digits.end() ? node.operands : algebra_.atom(rest->atom).operands;
      auto entry =
          std::ranges::find(dividends, operands, [](const auto& one) { return one.first; });
      if (entry == dividends.end()) entry = dividends.emplace(entry, operands, 0);
      entry->second.add(node.kind == AtomNode::Kind::Quotient ? value * operands[1] : value);
      if (node.kind != AtomNode::Kind::Quotient || rest != digits.end()) continue;
      const auto fixed = remainders_.find(algebra_.remainder(operands[0], operands[1]).asAtom());
      if (fixed != remainders_.end()) entry->second.add(fixed->second);
    } else if (node.kind == AtomNode::Kind::BitXor) {
      if (!swizzle) swizzle.emplace(digit, value);
    } else if (node.kind != AtomNode::Kind::Call) {
      dividends.emplace_back(node.operands, value);
    }
  }
  // So does one that is itself divided.
  for (std::size_t at = dividends.size(); at-- > 0;) {
    const Polynomial dividend = dividends[at].first[0];
    const auto whole = std::ranges::find_if(dividends, [&](const auto& one) {
      return one.first.size() == 2 && algebra_.quotient(one.first[0], one.first[1]) == dividend;
    });
    if (whole == dividends.end() || dividend.asAtom() == 0) continue;
    whole->second.add(dividends[at].second * whole->first[1]);
    dividends.erase(dividends.begin() + static_cast<std::ptrdiff_t>(at));
  }
  ++depth_;
  for (const auto& [number, value] : fromFields(algebra_, dividends)) solve(number, value);
  if (swizzle) {
    const auto [plain, aim] = unswizzled(form, target, swizzle->first, swizzle->second);
    values_ = before;
    solve(plain, aim);
  }
  --depth_;
}

std::vector<Polynomial> Inverse::zerosOf(arith::Formula condition) {
  const std::vector<arith::Formula> parts = algebra_.conjunctsOf(condition);
  std::vector<Polynomial> zeros;
  for (const arith::Formula part : parts) {
    const Polynomial& difference = algebra_.formula(part).polynomial;
    if (difference.isConstant()) continue;
    const bool isEquation = std::ranges::count(parts, algebra_.atLeastZero(-difference)) != 0;
    if (isEquation || algebra_.rangeOf(difference).high == 0) zeros.push_back(difference);
  }
  return zeros;
}

void Inverse::expect(arith::Formula condition) {
  for (const Polynomial& zero : zerosOf(condition)) {
    for (const Polynomial& side : {zero, -zero}) {
      const Atom atom = (side - side.constant()).asAtom();
      if (algebra_.atom(atom).kind == AtomNode::Kind::Remainder)
        remainders_[atom] = -side.constant();
    }
  }
}

void Inverse::solveWithin(arith::Formula condition) {
  for (const Polynomial& zero : zerosOf(condition)) solve(zero, 0);
}

std::map<Atom, Polynomial> Inverse::finish() {
  for (const Atom atom : unknowns_) values_.try_emplace(atom, algebra_.atom(atom).range.low);
  return std::move(values_);
}

}  // namespace clprove::summary
