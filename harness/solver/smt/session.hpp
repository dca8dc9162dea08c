#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "solver/core/question.hpp"
#include "solver/smt/encoding.hpp"
#include "support/budget.hpp"
#include "term/assignment.hpp"

namespace clprove::solver::smt {

struct Query {
  Question question;
  term::View view = term::View::Ieee;
  Encoding encoding;
  /// The most work, in Z3's own count, which unlike time does not depend on the machine's load.
  std::uint64_t limit = 0;
  /// Whether a model is good enough to stop at. Without it, any is.
  std::function<bool(const term::Assignment&)> accepts;
};

struct Reply {
  enum class Status {
    Unsatisfiable,
    Accepted,
    Rejected,  ///< There are models, but none that was found was accepted.
    Exhausted,
  };
  Status status = Status::Exhausted;
  term::Assignment model;
};

/// Runs queries on one Z3 context, which is made when it is first needed.
class Session {
 public:
  Session(const Budget& budget, std::string dumpDirectory);
  ~Session();

  /// Takes no more than the fuel that is left. Throws GaveUp when the time or the memory is spent.
  Reply run(const term::Store& store, const Query& query);
  [[nodiscard]] std::uint64_t queries() const { return queries_; }

 private:
  class Context;
  Reply solve(const term::Store& store, const Query& query);

  const Budget& budget_;
  std::string dumpDirectory_;
  std::unique_ptr<Context> context_;
  std::uint64_t queries_ = 0;
};

}  // namespace clprove::solver::smt
