#pragma once

#include "floats/floats.hpp"
#include "summary/results/ranges.hpp"

namespace clprove::summary {

/// Proves values equal: folds by pairing off their instances, and all else by the solver, once the
/// leaves that are equal have been made one. Floats are reals with IEEE's special values.
class Comparison {
 public:
  /// The inputs `ofReference` may be NaN or infinite where the reference does not use them.
  Comparison(Values& values, explore::Session& session,
             const std::vector<term::SymbolId>& ofReference);

  bool areEqual(Context context, Term actual, Term expected);
  bool holds(Context context, Term condition);
  /// Within the tolerance on every device. The values must have the operations of the code.
  bool areClose(Context context, Term actual, Term expected, term::Tolerance tolerance);
  /// Whether nothing on the way to the value overflows, within the ranges of the inputs, if no fold
  /// has more than so many operands of a kind.
  bool staysInRange(Context context, Term actual, double mostOperands = term::kInfinite);
  /// Equality for a part of a result, and if all inputs are finite.
  bool areEqualWithin(Context context, Term a, Term b);
  bool isFinite(Context context, Term value);

  void takeInputsForFinite() { skipsOpenCells |= !ofReference_.empty(); }

  /// The cells of `value` are those whose contents may show it.
  void noteMismatch(Context context, Formula formula, Term value = kNone);

  Ranges ranges;
  /// What is met where something did not match. A fault may show at such sizes.
  struct Mismatch {
    std::vector<Formula> formulas;
    std::vector<std::pair<term::SymbolId, Polynomial>> cells;  ///< Of the plan's inputs.
  };
  std::vector<Mismatch> mismatches;
  std::set<std::string> assumptions;
  std::optional<term::Tolerance> bound;  ///< On all errors that have a tolerance.
  std::string shortfall;                 ///< Why an error bound was not enough.
  bool isRelaxed = false;                ///< See floats::Problem.
  bool skipsOpenCells = false;  ///< It has taken a cell for finite that the reference may not use.

 private:
  // comparison.cpp
  bool compare(Context context, Term actual, Term expected, bool opensFolds = true);
  bool compareAnew(Context context, Term actual, Term expected, bool opensFolds);
  bool byCongruence(Context context, Term actual, Term expected);
  /// False if there is no condition to split on.
  bool byCases(Context context, Term actual, Term expected,
               const std::function<bool(Context)>& inCase);

  // matching.cpp
  bool haveSameParts(Context context, Op op, Term actual, Term expected, bool distributes);
  Parts simplified(Context context, Parts parts);
  bool cancelOut(Context context, Op op, Parts actual, Parts expected);
  /// Where an instance has a partner that leads back to it, and that partner's value.
  std::pair<Formula, Term> pairedIn(Context context, const Part& own, const Part& other,
                                    const Mapping& guess, const Mapping& back);
  void cancel(Context context, Part& actual, Part& expected);
  bool covers(Context context, const Parts& all, Part part, bool isActual, Op op);

  // abstraction.cpp
  bool byAlgebra(Context context, Term actual, Term expected);
  bool byAbstraction(Context context, Term actual, Term expected);
  bool areAlike(Context context, Term leaf, Term other);
  Term standIn(Context context, Term leaf, bool isExpected);
  Term anyValue(Type type);
  floats::Problem problemOf(const solver::Equation& goal, std::optional<term::Tolerance> tolerance);
  floats::Ruling decide(const floats::Problem& problem);
  bool askSolver(Term actual, Term expected);

  // rounding.cpp
  /// With a leaf that `folds` describes for each fold.
  Term withFoldsDescribed(Context context, Term term, std::map<Term, floats::Fold>& folds);
  /// Adds the operands of a sum, each so many times. Gives the most additions that one goes
  /// through.
  double addSummands(Context context, Term sum, double count, floats::Fold& fold,
                     std::map<Term, floats::Fold>& folds);
  bool accept(const floats::Ruling& ruling);

  Values& values_;
  term::Store& store_ = values_.store;
  Indices& indices_ = values_.indices;
  arith::Algebra& algebra_ = indices_.algebra;
  explore::Session& session_;
  solver::Solver solver_;
  std::vector<term::SymbolId> ofReference_;
  std::map<std::uint8_t, term::SymbolId> standIns_;  ///< By type.
  std::uint64_t standInCount_ = 0;
  absl::flat_hash_map<std::tuple<Context, Term, Term, bool>, bool> verdicts_;
  bool takesAllFinite_ = false;
  std::optional<term::Tolerance> tolerance_;  ///< Of the whole result.
  unsigned depth_ = 0;                        ///< 0 for a whole result.
};

/// Whether the node reads what real numbers do not tell of a float: its bits, or how it was
/// rounded.
bool seesRounding(const term::Store& store, const term::Node& node);

}  // namespace clprove::summary
