#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <deque>
#include <string>
#include <vector>

#include <functional>
#include <optional>
#include "arith/polynomial.hpp"

namespace clprove::arith {

/// A condition on polynomials, in negation normal form.
using Formula = std::uint32_t;
inline constexpr Formula kNever = 0;
inline constexpr Formula kAlways = 1;

using FunctionId = std::uint32_t;

/// An unknown function of integers; with no operands, a variable.
struct Function {
  std::string name;
  Range range;
  bool isSize = false;  ///< A hint: indices are bounded by it, and multiplied by it.
};

struct AtomNode {
  enum class Kind : std::uint8_t {
    Call,       ///< Of the function `tag`.
    Quotient,   ///< Rounded down; 0 unless the divisor is positive.
    Remainder,  ///< Of that quotient; likewise. `tag` is 1 if it stands for a wrap-around.
    Choice,     ///< The first operand if the formula `tag` holds, and else the second.
    Likely,     ///< A Choice whose condition is expected to hold.
    Minimum,
    BitAnd,  ///< Of operands that are not negative.
    BitXor,  ///< Of the lowest `tag` bits of any operands.
  };
  Kind kind = Kind::Call;
  std::uint32_t tag = 0;
  std::vector<Polynomial> operands;
  Range range;
  bool isSize = false;       ///< It rests on sizes alone.
  bool isUnsettled = false;  ///< It is or contains an atom that a context may do away with.

  [[nodiscard]] bool isChoice() const { return kind == Kind::Choice || kind == Kind::Likely; }
  [[nodiscard]] bool dividesByVariable() const {
    return (kind == Kind::Quotient || kind == Kind::Remainder) && !operands[1].isConstant();
  }
  [[nodiscard]] bool isWrap() const { return kind == Kind::Remainder && tag == 1; }
};

struct FormulaNode {
  enum class Kind : std::uint8_t { AtLeastZero, All, Any };
  Kind kind = Kind::All;
  Polynomial polynomial;
  std::vector<Formula> parts;
  bool isUnsettled = false;
};

/// Owns hash-consed atoms and formulas over the unbounded integers. The constructors simplify by
/// the ranges of the atoms, so what is put in an atom's place must lie in its range.
class Algebra {
 public:
  Algebra();

  FunctionId addFunction(Function function);
  [[nodiscard]] const Function& function(FunctionId id) const { return functions_[id]; }
  Polynomial call(FunctionId function, std::vector<Polynomial> operands = {});
  Polynomial variable(std::string name, Range range, bool isSize = false) {
    return call(addFunction({std::move(name), range, isSize}));
  }

  Polynomial quotient(const Polynomial& a, const Polynomial& b);
  Polynomial remainder(const Polynomial& a, const Polynomial& b, bool isWrap = false);
  /// The number in the range that differs from `a` by a multiple of the range's size.
  Polynomial wrap(const Polynomial& a, const Range& range);
  Polynomial choice(Formula condition, const Polynomial& a, const Polynomial& b,
                    bool isLikely = false);
  Polynomial minimum(const Polynomial& a, const Polynomial& b);
  Polynomial maximum(const Polynomial& a, const Polynomial& b) { return -minimum(-a, -b); }
  Polynomial bitAnd(const Polynomial& a, const Polynomial& b);
  /// Of the lowest bits, in two's complement.
  Polynomial bitXor(Polynomial a, Polynomial b, unsigned bits);
  /// The three numbers that a BitXor relates: each is the exclusive or of the other two.
  std::array<Polynomial, 3> membersOfXor(Atom atom);
  /// Writes `a - b * (a / b)` as `a % b`.
  Polynomial withRemainders(Polynomial a);
  /// The atom's operation, on other operands. `condition` is for a choice.
  Polynomial remake(Atom atom, std::vector<Polynomial> operands, Formula condition);

  Formula atLeastZero(const Polynomial& a) { return literal(a, true); }
  Formula atMost(const Polynomial& a, const Polynomial& b) { return atLeastZero(b - a); }
  Formula less(const Polynomial& a, const Polynomial& b) { return atLeastZero(b - a - 1); }
  Formula equal(const Polynomial& a, const Polynomial& b) {
    return both(atMost(a, b), atMost(b, a));
  }
  Formula differ(const Polynomial& a, const Polynomial& b) { return negate(equal(a, b)); }
  Formula within(const Polynomial& a, const Range& range);
  Formula all(const std::vector<Formula>& parts) { return join(FormulaNode::Kind::All, parts); }
  Formula any(const std::vector<Formula>& parts) { return join(FormulaNode::Kind::Any, parts); }
  Formula both(Formula a, Formula b) { return all({a, b}); }
  Formula either(Formula a, Formula b) { return any({a, b}); }
  Formula implies(Formula a, Formula b) { return either(negate(a), b); }
  Formula negate(Formula formula);

  /// These references stay valid.
  [[nodiscard]] const AtomNode& atom(Atom atom) const { return atoms_[atom]; }
  [[nodiscard]] const FormulaNode& formula(Formula formula) const { return formulas_[formula]; }
  /// All that it rests on, through operands and conditions too, in ascending order.
  const std::vector<Atom>& atomsOf(Formula formula);
  std::vector<Atom> atomsOf(const Polynomial& a);
  /// Its parts if it is a conjunction; else itself.
  [[nodiscard]] std::vector<Formula> conjunctsOf(Formula formula) const;

  [[nodiscard]] Range rangeOf(const Monomial& monomial) const;
  [[nodiscard]] Range rangeOf(const Polynomial& a) const;
  [[nodiscard]] bool isUnsettled(const Polynomial& a) const;
  /// What ties an atom to its operands.
  Formula definitionOf(Atom atom);
  /// The part of that which has no product of an atom with its divisor.
  Formula linearDefinitionOf(Atom atom);

 private:
  struct Division {
    Polynomial whole;  ///< Part of the quotient.
    Polynomial rest;   ///< What is left to divide, by `divisor`, once `scale` is taken out of both.
    Int divisor;
    Int scale;
    Polynomial offset;  ///< Part of the remainder.
  };
  [[nodiscard]] Division split(const Polynomial& a, Int divisor) const;
  /// Equal up to multiples of the modulus, and without those that it plainly has.
  [[nodiscard]] Polynomial lowDigitsOf(const Polynomial& a, Int modulus) const;
  Polynomial intern(AtomNode node);
  Formula intern(FormulaNode node);
  Formula literal(const Polynomial& a, bool opensChoices);
  Formula join(FormulaNode::Kind kind, const std::vector<Formula>& parts);
  const std::vector<Atom>& atomsUnder(Atom atom);

  std::deque<Function> functions_;
  std::deque<AtomNode> atoms_;
  std::deque<FormulaNode> formulas_;
  absl::flat_hash_map<std::tuple<AtomNode::Kind, std::uint32_t, std::vector<Polynomial>>, Atom>
      atomIds_;
  absl::flat_hash_map<Polynomial, Formula> literalIds_;
  absl::flat_hash_map<std::pair<FormulaNode::Kind, std::vector<Formula>>, Formula> junctionIds_;
  absl::flat_hash_map<Formula, Formula> negations_;
  absl::flat_hash_map<Atom, Formula> definitions_;
  std::deque<std::vector<Atom>> atomsOfFormulas_;  ///< Empty until asked for.
  std::deque<std::vector<Atom>> atomsOfAtoms_;
};

/// Puts polynomials in the place of atoms, all at once, and remembers what it has done.
class Substitution {
 public:
  explicit Substitution(Algebra& algebra) : algebra_(algebra) {}

  /// All of these come before the first use.
  void set(Atom atom, Polynomial value) { atoms_.insert_or_assign(atom, std::move(value)); }
  Polynomial operator()(const Polynomial& a);
  Formula operator()(Formula formula);

  /// May give a value for a call, whose operands have been replaced.
  std::function<std::optional<Polynomial>(FunctionId, const std::vector<Polynomial>&)> ofCall;

  /// A guess: each wrap-around that rests on this atom does not happen, and each likely choice is
  /// made.
  Atom hopesFor = 0;
  static constexpr Atom kAnyAtom = ~Atom{0};

 private:
  Polynomial ofAtom(Atom atom);

  Algebra& algebra_;
  absl::flat_hash_map<Atom, Polynomial> atoms_;
  absl::flat_hash_map<Formula, Formula> formulas_;
};

/// The polynomial with each atom replaced by what `replace` gives for it.
template <typename Replace>
Polynomial mapAtoms(const Polynomial& a, Replace&& replace) {
  Polynomial result = a.constant();
  for (const auto& [monomial, coefficient] : a.summands()) {
    Polynomial product = replace(monomial.atoms[0]);
    for (const Atom atom : monomial.factors().subspan(1)) product = product * replace(atom);
    result.add(product, coefficient);
  }
  return result;
}

/// The quotient that a wrap-around has if it is none: -1 where a large unsigned constant was held
/// as a negative one.
inline Int usualQuotient(const AtomNode& wrap) {
  return 4 * wrap.operands[0].constant() <= -wrap.operands[1].constant() ? -1 : 0;
}

inline constexpr const char* kLeftOut = "…";

/// In the notation of the command line, with `kLeftOut` for what is too long.
std::string toString(const Algebra& algebra, const Polynomial& a);
std::string toString(const Algebra& algebra, Formula formula);

}  // namespace clprove::arith
