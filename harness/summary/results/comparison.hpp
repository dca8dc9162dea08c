#pragma once

#include "floats/floats.hpp"
#include "summary/results/alignment.hpp"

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

  void noteMismatch(Context context, Formula formula);

  /// What is met where something did not match. A fault may show at such sizes.
  std::vector<std::vector<Formula>> mismatches;
  std::set<std::string> assumptions;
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
  void cancel(Context context, Part& actual, Part& expected);
  bool covers(Context context, const Parts& all, Part part, bool isActual, Op op);
  /// That the instance lies in the part, and its value.
  std::pair<Formula, Term> instanceOf(const Part& part, const Mapping& mapping);
  bool isInhabited(Context context, const Part& part);

  // abstraction.cpp
  bool byAlgebra(Context context, Term actual, Term expected);
  bool areAlike(Context context, Term leaf, Term other);
  Term standIn(Context context, Term leaf, bool isExpected);
  Term anyValue(Type type);
  bool askSolver(Term actual, Term expected);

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
  unsigned depth_ = 0;  ///< 0 for a whole result.
};

/// Whether the node reads what real numbers do not tell of a float: its bits, or how it was
/// rounded.
bool seesRounding(const term::Store& store, const term::Node& node);

}  // namespace clprove::summary
