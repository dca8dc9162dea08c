#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/budget.hpp"
#include "term/node_table.hpp"
#include "term/normal/coefficients.hpp"
#include "term/store.hpp"

namespace clprove::term::normal {

/// An index into Expressions. Equal indices are equal values, and Algebra sees to it that equal
/// values often have equal indices.
using Expr = std::uint32_t;
inline constexpr Expr kNoExpr = 0;

/// In the real view nothing rounds, so floats of every width share one type.
inline constexpr Type kReal = kF64;

enum class Kind : std::uint8_t {
  Number,      ///< a, b: the halves of an integer's or IEEE float's bits, or of a rational.
  NonFinite,   ///< In the real view, an infinity or NaN; a, b: the halves of its bits.
  Leaf,        ///< The term a, which is not looked into.
  Cell,        ///< The cell of symbol c at the index a.
  Apply,       ///< `op` of the operands a, b, c.
  Collection,  ///< A sum (`op` is Add) or a set under `op`: b runs from place a, and the Number c.
  Product,     ///< a * b, where the factor b comes after all the factors of a.
  Reciprocal,
  Exponential,  ///< e to the finite real a.
  Within,       ///< The integer a lies between the signed Numbers b and c.
  Sign,         ///< The real a has the sign aux.
};

/// Signs are bits, so that they make sets.
inline constexpr unsigned kNegative = 1;
inline constexpr unsigned kZero = 2;
inline constexpr unsigned kPositive = 4;

struct Expression {
  Kind kind = Kind::Number;
  Op op = Op::Const;
  Type type;
  std::uint8_t aux = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  friend bool operator==(const Expression&, const Expression&) = default;
};

/// Members of collections are ranked in the order in which they are first collected. So the prefix
/// of a sum is a single run of ranks however long it is, and a scan costs no more than its length.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Coefficient coefficient = 0;
  friend bool operator==(const Run&, const Run&) = default;
};

struct Member {
  Expr expr = kNoExpr;
  Coefficient coefficient = 1;
};

/// Hash-consed storage for normal forms; it applies no law.
class Expressions {
 public:
  explicit Expressions(const Budget& budget);

  Expression operator[](Expr expr) const { return entries_[expr].expression; }
  [[nodiscard]] Type type(Expr expr) const { return entries_[expr].expression.type; }
  [[nodiscard]] bool is(Expr expr, Kind kind) const {
    return entries_[expr].expression.kind == kind;
  }
  [[nodiscard]] bool is(Expr expr, Kind kind, Op op) const {
    return is(expr, kind) && entries_[expr].expression.op == op;
  }

  Expr intern(const Expression& expression);
  /// The caller makes each term's leaf only once.
  Expr leaf(Term term, Type type) {
    Entry& entry = entries_.emplace_back();
    entry.expression.kind = Kind::Leaf;
    entry.expression.type = type;
    entry.expression.a = entry.origin = term;
    ++leafCount_;
    return static_cast<Expr>(entries_.size() - 1);
  }
  Expr number(Type type, std::uint64_t value);
  [[nodiscard]] std::uint64_t value(Expr number) const {
    return entries_[number].expression.a | std::uint64_t{entries_[number].expression.b} << 32;
  }
  [[nodiscard]] bool isNumber(Expr expr, std::uint64_t wanted) const {
    return is(expr, Kind::Number) && value(expr) == wanted;
  }

  /// The runs are in order, apart, and as long as they can be. `constant` may be kNoExpr.
  Expr collection(Op op, Type type, std::span<const Run> runs, Expr constant);
  /// Valid until the next collection is made.
  [[nodiscard]] std::span<const Run> runs(Expr collection) const {
    return {runs_.data() + entries_[collection].expression.a, entries_[collection].expression.b};
  }
  /// Without the constant.
  [[nodiscard]] std::vector<Member> members(Expr collection) const;
  [[nodiscard]] std::size_t memberCount(Expr collection) const;
  /// A collection that a solver should not have to read.
  [[nodiscard]] bool isLarge(Expr expr) const {
    return is(expr, Kind::Collection) && memberCount(expr) > 12;
  }
  /// The expressions that this one is made of; some may be kNoExpr.
  [[nodiscard]] std::vector<Expr> parts(Expr expr) const;

  std::uint32_t rank(Expr expr) {
    if (entries_[expr].rank == 0) {
      entries_[expr].rank = static_cast<std::uint32_t>(ranked_.size());
      ranked_.push_back(expr);
    }
    return entries_[expr].rank;
  }
  /// What a collection counts the member by, which is 0 if it has no such member.
  [[nodiscard]] Coefficient coefficientIn(Expr collection, Expr member) const;
  [[nodiscard]] Expr ranked(std::uint32_t rank) const { return ranked_[rank]; }

  /// The first term found to have this value, or kNone. Its interval bounds the expression.
  [[nodiscard]] Term origin(Expr expr) const { return entries_[expr].origin; }
  void noteOrigin(Expr expr, Term term) {
    if (entries_[expr].origin == kNone) entries_[expr].origin = term;
  }

  [[nodiscard]] std::size_t size() const { return entries_.size() + runs_.size() / 2; }

  /// Counts work, so that the budget is looked at now and then.
  void spend(std::size_t steps) {
    if ((steps_ += steps) >= nextCheck_) checkLimits();
  }
  [[nodiscard]] std::size_t spent() const { return steps_; }

 private:
  static constexpr std::size_t kStepsPerCheck = 1 << 16;

  struct Entry {
    Expression expression;
    std::uint32_t rank = 0;
    Term origin = kNone;
  };

  Expr append(const Expression& expression);
  void checkLimits();

  const Budget& budget_;
  LargeVector<Entry> entries_{1};
  LargeVector<Expr> ranked_{kNoExpr};
  LargeVector<Run> runs_;
  IndexTables operations_;   ///< By newest operand.
  IndexTables collections_;  ///< By last rank.
  std::size_t leafCount_ = 0;
  std::size_t steps_ = 0;
  std::size_t nextCheck_ = kStepsPerCheck;
};

}  // namespace clprove::term::normal
