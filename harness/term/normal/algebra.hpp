#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "term/finiteness.hpp"
#include "term/intervals.hpp"
#include "term/normal/collector.hpp"
#include "term/normal/expressions.hpp"
#include "term/term_map.hpp"

namespace clprove::term::normal {

/// Multiplying out finds more equalities, and can take far longer.
enum class Strength {
  Factored,  ///< A sum stays one factor of a product, and a choice stays a choice.
  Expanded,  ///< Products and choices are distributed over sums, within limits.
};

/// The constant that an associative operator ignores, as bits of the type.
std::uint64_t identityBits(Op op, Type type);

/// Operations on normal forms. They take and give expressions in normal form, and none of them
/// looks deeper than a few levels.
///
/// A member of a sum is a product of atoms, perhaps under a guard: `guard ? product : 0`. A member
/// of a set may be guarded too: `guard ? atom : identity`.
class Algebra {
 public:
  Algebra(const Store& store, Intervals& intervals, Finiteness& finiteness, const Budget& budget,
          View view, Strength strength);

  Expressions& table() { return table_; }
  Rationals& rationals() { return rationals_; }
  Ring ring(Type type) { return {rationals_, type}; }
  Collector collector(Op op, Type type) { return {table_, rationals_, op, type}; }
  [[nodiscard]] Type typeFor(Type type) const {
    return view_ == View::Real && type.isFloat() ? kReal : type;
  }

  // atoms.cpp
  Expr constant(Type type, std::uint64_t bits);
  /// A finite constant that is added, multiplied or divided by. When expanded, a float is the
  /// number that it was rounded from; a constant that is compared or stored is always its own
  /// value.
  Expr literal(Term constant);
  /// Records a term that has this value, as a source of bounds.
  void noteOrigin(Expr expr, Term term) {
    // Some laws hold only where the term has a value, and its bounds need not hold elsewhere.
    if (strength_ == Strength::Factored || !store_.has(term, kHasPartial))
      table_.noteOrigin(expr, term);
  }
  [[nodiscard]] bool isSurelyFinite(Expr x);
  FloatRange rangeOf(Expr real);
  /// Any operator, with no law but folding and commutativity. `operand` is the first one's own
  /// type.
  Expr apply(const Node& node, Type operand, std::array<Expr, 3> operands);

  // polynomials.cpp. Reals must be finite.
  Expr subtract(Expr x, Expr y);
  Expr scale(Expr x, Coefficient factor);

  Expr multiply(Expr x, Expr y);
  Expr divide(Expr x, Expr y);
  Expr magnitude(Expr x);
  /// The members of a sum, with its constant as a multiple of the Number 1.
  std::vector<Member> summands(Expr x);

  // quadratic.cpp
  struct Product {
    Expr x;
    Expr y;
    Coefficient factor;
  };
  void addProducts(Collector& sum, std::span<Product> products);

  // exponentials.cpp
  Expr exponential(Expr exponent);
  /// The natural one. Its laws hold where x is positive.
  Expr logarithm(Expr x);
  /// p < q ? below : otherwise, if the arms differ by the factor exp(p - q); else kNoExpr.
  Expr rescale(Expr p, Expr q, Expr below, Expr otherwise);

  // conditions.cpp
  [[nodiscard]] Expr truth(bool value) const { return value ? true_ : false_; }
  Expr negate(Expr condition);
  Expr all(std::span<const Expr> conditions);
  Expr both(Expr x, Expr y);
  /// Eq, Ult or Slt of integers; Eq, FEq or FLt of finite reals.
  Expr compare(Op op, Expr x, Expr y);

  // sets.cpp
  /// A minimum, maximum or bitwise operation. Reals must not be NaN.
  Expr gather(Op op, Type type, std::span<const Expr> operands);

  // monotone.cpp
  /// Both as minima, or both as maxima, in one order, if each is a monotone function of such a set.
  std::optional<std::array<Expr, 2>> asExtrema(Expr x, Expr y);

  // choices.cpp
  /// `isNumeric` says that the arms are integers or finite reals.
  Expr choose(Expr condition, Expr yes, Expr no, bool isNumeric);

 private:
  struct Guarded {
    Expr guard;
    Expr value;
  };
  struct SignedBounds {
    std::int64_t low;
    std::int64_t high;
  };
  /// rest * exp(exponent); the exponent is kNoExpr if there is none.
  struct Scaled {
    Expr rest;
    Expr exponent;
  };
  struct SetParts;
  struct Extremum;

  std::optional<Expr> foldReal(const Node& node, Expr operand);

  /// x as coefficient * expr, where expr is the same for all multiples of x.
  Member content(Expr x);
  [[nodiscard]] std::size_t summandCount(Expr x) const;
  Guarded splitGuard(Expr member, Expr otherwise);
  Expr withGuard(Expr guard, Expr value, Expr otherwise);
  Expr multiplyMonomials(Expr x, Expr y);
  Expr mergeFactors(Expr x, Expr y);
  void addProduct(Collector& sum, Product product);
  Expr reciprocal(Expr monomial);
  bool mayExpand(std::size_t products);
  bool addByGrid(Collector& sum, std::span<const Product> products);

  Scaled splitExponential(Expr product);
  Expr multiplyFactors(Expr x, Expr y);
  bool isSumOfExponentials(Expr x);
  bool isPlainlyPositive(Expr x);
  Expr cancelFactors(Expr x, Expr y);
  Scaled factorOutExponential(Expr sum);

  SignedBounds boundsOfAtom(Expr integer);
  SignedBounds boundsOfSum(Expr sum);
  SignedBounds boundsOf(Expr integer);
  /// Whether x lies on the arc that goes up from `first` to `last`, wrapping round.
  Expr within(Expr x, std::uint64_t first, std::uint64_t last);
  bool intersectRanges(std::span<const Expr> literals, std::vector<Expr>& kept);

  unsigned possibleSigns(Expr real);
  Expr hasSign(Expr real, unsigned signs);
  Expr intersectSigns(std::span<const Expr> literals);
  Expr simplifyConjunction(Expr conjunction);

  [[nodiscard]] bool isFlag(Expr x) const;
  Expr flag(Expr condition, Type type);
  Expr withBitsAsFlags(Expr sum);
  Expr withPositiveFlags(Expr sum);
  Expr withoutKnownFlags(Expr literal, std::span<const Member> conjuncts);
  std::vector<Expr> countKnownFlags(Expr conjunction);

  Expr identity(Op op, Type type);
  [[nodiscard]] bool isSetConstant(Expr x) const;
  Expr combineConstants(Op op, Expr x, Expr y);
  bool dominates(Op op, Expr x, Expr constant);
  void addToSet(SetParts& set, Expr guard, Expr x);
  Expr finishSet(SetParts& set);
  Expr extendSet(Expr condition, Expr larger, Expr smaller);

  bool listMembers(Expr set, Extremum& found);
  bool reorder(Extremum& found, Op op);
  bool openAffine(Expr sum, Extremum& found, unsigned depth);
  bool openExtremum(Expr x, Extremum& found, unsigned depth);

  std::vector<Member> indicator(Expr condition, Ring ring, unsigned depth);
  Expr addGuarded(Expr base, Expr condition, Expr increment);

  const Store& store_;
  Intervals& intervals_;
  Finiteness& finiteness_;
  View view_;
  Strength strength_;
  Expressions table_;
  Rationals rationals_;
  Expr false_;
  Expr true_;
  std::size_t expanded_ = 0;
  TermMap<Expr> literals_;
  TermMap<std::optional<SignedBounds>> sumBounds_;
  TermMap<Expr> flaggedSums_;
  TermMap<Expr> positiveSums_;
  unsigned nesting_ = 0;         ///< Of cancelFactors.
  TermMap<Member> reciprocals_;  ///< By divisor.
};

}  // namespace clprove::term::normal
