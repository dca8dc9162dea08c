#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "solver/question.hpp"
#include "solver/smt/session.hpp"
#include "solver/solver.hpp"
#include "term/intervals.hpp"
#include "term/normal_form.hpp"

namespace clprove::solver {

/// What the parts of a Solver share.
struct Workspace {
  term::Store& store;
  const Budget& budget;
  Options options;
  term::Intervals intervals{store};
  smt::Session session{budget, options.dumpDirectory};
  /// The assumptions under which Alternatives has just served, in either view.
  term::Term suitsAlternatives = term::kNone;
};

/// How much one Z3 query may take.
struct Slice {
  std::uint64_t work = 0;
};

/// Puts questions to Z3 in each encoding that suits them, and remembers which have failed for good.
class Prover {
 public:
  /// With `normalForms`, Z3 is also shown each question's normal form.
  Prover(Workspace& workspace, term::View view, term::NormalForms* normalForms)
      : workspace_(workspace), view_(view), normalForms_(normalForms) {}

  /// Unknown has a reason only if more work is unlikely to help.
  Answer ask(const Question& question, Slice slice);
  /// Whether something weaker than the conditions is impossible already.
  bool refutesWeaker(std::span<const term::Term> conditions, term::Term given, Slice slice);
  /// Forgets which strategies have paid, which holds only among the conditions of one call.
  void startOver() { habits_ = {}; }

 private:
  /// What is known of one way to ask one question.
  struct Record {
    std::uint64_t exhausted = 0;  ///< The most work that was not enough.
    bool isFutile = false;        ///< Z3 answered, to no avail.
    bool isUnsat = false;
  };

  struct Habits {
    std::optional<smt::Encoding> lastAnswering;
    int thresholdCredit = 5;  ///< Each variant with a model costs one; a proof earns two.
  };

  /// Nothing if the record shows that there is no use in asking.
  std::optional<smt::Reply> run(const term::Store& store, smt::Query query, Slice slice,
                                Record& record);
  std::vector<Question> formsOf(const Question& question);
  bool refutesByThreshold(std::span<const term::Term> conditions, term::Term given, Slice slice);
  bool refutesByCoefficients(std::span<const term::Term> conditions, term::Term given, Slice slice);

  Workspace& workspace_;
  term::View view_;
  term::NormalForms* normalForms_;
  Habits habits_;
  std::map<std::pair<std::uint64_t, int>, Record> records_;
};

}  // namespace clprove::solver
