#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "solver/core/goal.hpp"
#include "solver/core/workspace.hpp"
#include "term/normal_form.hpp"

namespace clprove::solver {

/// Puts questions to Z3 in each encoding that suits them, and remembers which have failed for good.
class Prover {
 public:
  /// What is known of one way to ask one question.
  struct Record {
    std::uint64_t exhausted = 0;  ///< The most work that was not enough.
    bool isFutile = false;        ///< Z3 answered, to no avail.
    bool isUnsat = false;
  };

  /// With `normalForms`, Z3 is also shown each question's normal form.
  Prover(Workspace& workspace, term::View view, term::NormalForms* normalForms)
      : workspace_(workspace), view_(view), normalForms_(normalForms) {}

  Step ask(const Question& question, std::uint64_t work);
  /// One query in one encoding. Nothing if the record shows that there is no use in asking.
  std::optional<smt::Reply> run(const term::Store& store, smt::Query query, std::uint64_t work,
                                Record& record);
  /// Forgets which encoding has paid, which holds only among the conditions of one call.
  void startOver() { lastAnswering_.reset(); }

 private:
  std::vector<Question> formsOf(const Question& question);

  Workspace& workspace_;
  term::View view_;
  term::NormalForms* normalForms_;
  std::optional<smt::Encoding> lastAnswering_;
  std::map<std::pair<std::uint64_t, int>, Record> records_;
};

}  // namespace clprove::solver
