#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/solver.hpp"
#include "term/intervals.hpp"
#include "term/tolerance.hpp"

/// Decides claims by the rules of docs/floats.md. It reduces them to questions about real numbers
/// for the solver, and bounds what a device makes of them.
namespace clprove::floats {

/// A sum or an extremum of very many values, of which a leaf knows only what they are like.
struct Fold {
  term::Op op = term::Op::FAdd;
  /// A value over leaves of its own, and at most how many like it there are.
  std::vector<std::pair<term::Term, double>> operands;
  double depth = 0;        ///< No operand goes through more additions.
  bool mayBeEmpty = true;  ///< Of an extremum.
};

/// What must hold at the end of one run, under the solver's assumptions.
struct Problem {
  term::Store& store;
  solver::Solver& solver;
  term::Intervals& intervals;
  const Budget& budget;
  std::uint64_t seed = 0;

  /// A condition has kTrue for its `expected`. Goals whose sides are one term count too.
  std::span<const solver::Equation> goals;
  std::function<std::optional<term::Tolerance>(std::size_t goal)> toleranceOf;
  term::Term path = term::kTrue;  ///< The goals need hold only where this does.
  /// The symbols that a reference is given. Their cells are finite only where it computes with
  /// them.
  std::vector<term::SymbolId> ofReference;
  bool isRelaxed = false;    ///< A device may rewrite formulas, so no error has a bound.
  bool seeksSpoiled = true;  ///< Otherwise overflow is only ruled out, or listed.
  std::uint64_t peers = 1;  ///< So many problems like it share the work of searching for witnesses.
  /// The sides are known to be equal over the reals, so only rounding and overflow are in question.
  bool areEqual = false;
  std::map<term::Term, Fold> folds;  ///< By leaf; only with `areEqual`.
};

/// What a proof of float results leaves out, as a set.
using Caveats = std::uint8_t;
inline constexpr Caveats kNoRounding = 1;
inline constexpr Caveats kFiniteInputs = 2;
inline constexpr Caveats kNoOverflow = 4;

inline constexpr const char* kSkippedCellsFinite = "inputs that the reference skips are finite too";

struct Ruling {
  solver::Answer::Status status = solver::Answer::Status::Unknown;  ///< Of a goal's failing.
  std::size_t goal = 0;  ///< The one that fails or is open.
  term::Assignment witness;
  bool isSpoiled = false;  ///< For Sat: by overflow, whether or not the goal holds over the reals.
  std::string reason;      ///< For Unknown.
  std::string help;

  // For Unsat.
  Caveats caveats = 0;
  std::vector<std::string> assumptions;
  std::optional<term::Tolerance> bound;  ///< On the errors of the goals that have a tolerance.
};

/// Throws Error for a tolerance on inputs with no range.
Ruling decide(const Problem& problem);
/// By the solver alone: for goals with no floats, or in the IEEE view.
Ruling decideDirectly(const Problem& problem, term::View view);

}  // namespace clprove::floats
