#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/budget.hpp"
#include "term/assignment.hpp"
#include "term/store.hpp"

namespace clprove::solver {

struct Options {
  bool audit = false;         ///< Z3 proves each equation without the polynomial normal form.
  std::string dumpDirectory;  ///< Where each Z3 query is written as SMT-LIB, if anywhere.
  std::uint64_t seed = 0;
  std::vector<std::string> disabled;  ///< Names among `tactics()`; others are ignored.
};

/// The tactics that may be left out.
std::vector<Technique> tactics();

struct Answer {
  enum class Status { Unsat, Sat, Unknown };
  Status status = Status::Unknown;
  /// For Sat. Evaluation has confirmed it, in the view that was asked for; what could happen
  /// only through an approximation is Unknown.
  term::Assignment witness;
  std::string reason;         ///< For Unknown.
  std::size_t firstOpen = 0;  ///< For equations: those before this one always hold.
};

/// What the kernel computed and what it should have, of one type.
struct Equation {
  term::Term actual = term::kNone;
  term::Term expected = term::kNone;
};

/// Quick gives up after about a second; it is for questions whose answer only saves work. Its
/// witness meets only those assumptions that share cells with the condition.
enum class Effort { Quick, Full };

struct Statistics {
  std::uint64_t z3Queries = 0;
  std::uint64_t equationsByZ3 = 0;
  std::uint64_t equationsByNormalForm = 0;
};

/// Decides conditions over terms by the cheapest means that works: intervals, sample inputs,
/// normal forms, then Z3 in the encoding that suits the question. Unsat is a proof.
///
/// Searches are charged to the budget and end with its fuel; the answer is then Unknown, and the
/// same question goes on from there with more. At the deadline it throws GaveUp.
class Solver {
 public:
  Solver(term::Store& store, const Budget& budget, Options options = {});
  ~Solver();

  /// Replaces the conditions that every later question takes for granted. Those on inputs alone are
  /// read with IEEE rounding in both views. `check(kTrue, view)` says whether they can be met.
  void setAssumptions(std::vector<term::Term> assumptions);
  [[nodiscard]] const std::vector<term::Term>& assumptions() const;

  /// Can any of the conditions hold? There may be millions, most of them alike.
  Answer any(std::span<const term::Term> conditions, term::View view, Effort effort = Effort::Full);
  Answer check(term::Term condition, term::View view, Effort effort = Effort::Full) {
    return any({&condition, 1}, view, effort);
  }
  /// Can the sides of any equation differ? In the IEEE view all NaNs count as one value.
  Answer anyDiffer(std::span<const Equation> equations, term::View view);

  /// By normal forms alone; false says nothing.
  bool areEqualByAlgebra(const Equation& equation, term::View view);
  /// An equal term. Those that algebra finds equal mostly give the same one.
  term::Term normalize(term::Term term, term::View view);

  /// A witness of `condition` with as many zeros and small numbers as a short search finds. It
  /// lists only the cells that matter.
  term::Assignment shrink(term::Term condition, term::View view, term::Assignment witness);
  /// An assignment that meets the assumptions and keeps as much of `wish` as is easy.
  Answer nearest(const term::Assignment& wish);

  [[nodiscard]] Statistics statistics() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
