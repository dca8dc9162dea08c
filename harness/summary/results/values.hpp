#pragma once

#include "summary/results/indices.hpp"
#include "term/numeric/float_range.hpp"

namespace clprove::summary {

/// An array that does not change: an input, or a table of constants.
using TableId = std::uint32_t;

/// What a leaf of a value stands for.
struct Leaf {
  enum class Kind : std::uint8_t {
    Cell,       ///< `index` of `table`.
    Number,     ///< `index`, up to multiples of 2^bits.
    Condition,  ///< `condition`.
    Fold,       ///< Of `body` by `op`, over the values of `variables` that meet `condition`.
    Unknown,    ///< Any value, and another in each instance of a fold around it.
    Marker,     ///< The last value of a recurrence that is being worked out.
    Pending,    ///< Number `table` of the values that have been put off.
  };
  Kind kind = Kind::Unknown;
  TableId table = 0;
  Polynomial index;
  Formula condition = kAlways;
  Op op = Op::Const;
  std::vector<Atom> variables;
  Term body = kNone;
  bool isOfWholes = false;  ///< Each instance of the fold is worked out before it is combined.
};

/// Values as terms of a store of their own, whose leaves hold polynomials.
class Values {
 public:
  static constexpr term::Flag kHasFold = term::kHasChoice;  ///< Or an Unknown.
  static constexpr term::Flag kHasMarker = term::kHasUninitialized;
  static constexpr term::Flag kHasPending = term::kHasSnapshot;

  Values(const term::Store& ofPlan, Indices& shared) : indices(shared), plan_(ofPlan) {}

  /// The symbol here for an input of the plan.
  term::SymbolId twinOf(term::SymbolId input);
  /// The contents of an input, read in units of this type.
  TableId tableOf(term::SymbolId input, Type type);
  TableId tableOf(std::span<const std::uint8_t> bytes, Type type);

  [[nodiscard]] term::SymbolId symbolOf(TableId table) const { return tables_[table].symbol; }
  /// The input of the plan that the table is, in its own units.
  [[nodiscard]] std::optional<term::SymbolId> inputOf(TableId table) const;

  Term cell(TableId table, const Polynomial& index);
  Term number(Type type, const Polynomial& value);
  Term condition(Formula formula);
  /// Unknown if the body has a Marker, or if a float that is compared may be special.
  Term fold(Op op, std::vector<Atom> variables, Formula domain, Term body, bool isOfWholes = false);
  Term opaque(Leaf::Kind kind, Type type, std::uint32_t number = 0);
  Term unknown(Type type) { return opaque(Leaf::Kind::Unknown, type); }
  Term choose(Formula formula, Term yes, Term no) { return store.ite(condition(formula), yes, no); }
  Term identity(Op op, Type type);
  Term combine(Op op, Term a, Term b);
  /// Likewise, for two that the code does not combine with each other.
  Term regroup(Op op, Term a, Term b);
  /// Whether `a > b ? a : b` is the same as this extremum, given that of each Marker.
  bool isComparable(Op op, Term term);

  /// Null for a scalar input and for any other term.
  [[nodiscard]] const Leaf* leafOf(Term term) const;
  /// Outside folds, each once.
  [[nodiscard]] std::vector<Term> leavesOf(Term term) const;
  /// With each leaf outside folds replaced.
  Term mapLeaves(Term term, const std::function<Term(Term, const Leaf&)>& replace);
  /// Folds must not bind a variable that it replaces or brings in.
  Term substitute(Term term, arith::Substitution& substitution);
  Term simplify(Context context, Term term);

  /// Over the reals, for finite inputs.
  term::FloatRange rangeOf(Term real);
  /// Of an operation or a leaf, given that of each operand and of a fold's body.
  term::FloatRange rangeFrom(Term real, const std::function<term::FloatRange(Term)>& ofPart);
  /// The condition as a formula, if it is made of those.
  std::optional<Formula> formulaOf(Term condition);

  term::Store store;
  term::Intervals intervals{store};
  Indices& indices;
  /// Whether all values so far have the operations of the code, but for the order within folds.
  bool keepsOperations = true;

 private:
  struct Table {
    term::SymbolId symbol;
    std::span<const std::uint8_t> bytes;
  };
  Term add(term::SymbolId symbol, Leaf leaf);
  term::SymbolId symbolFor(term::Symbol::Role role, Type type);

  const term::Store& plan_;
  std::map<term::SymbolId, term::SymbolId> twins_;
  std::map<std::pair<term::Symbol::Role, std::uint8_t>, term::SymbolId> symbols_;
  std::vector<Table> tables_;
  absl::flat_hash_map<std::tuple<term::SymbolId, std::string, std::uint8_t>, TableId> tableIds_;
  std::deque<Leaf> leaves_;
  absl::flat_hash_map<Term, const Leaf*> meanings_;
  absl::flat_hash_map<std::pair<term::SymbolId, Polynomial>, Term> indexed_;
  absl::flat_hash_map<Formula, Term> conditions_;
  absl::flat_hash_map<std::pair<Context, Term>, Term> simplified_;
  absl::flat_hash_map<Term, term::FloatRange> ranges_;
};

}  // namespace clprove::summary
