#pragma once

#include <map>

#include "solver/smt/formula.hpp"

namespace clprove::solver::smt {

using Z3Tactic = Handle<Z3_tactic, Z3_tactic_inc_ref, Z3_tactic_dec_ref>;

class Parameters : public Handle<Z3_params, Z3_params_inc_ref, Z3_params_dec_ref> {
 public:
  explicit Parameters(Z3_context context) : Handle(context, Z3_mk_params(context)) {}
  Parameters& set(const char* name, unsigned value);
  Parameters& set(const char* name, bool value);
};

/// The procedures that Z3 is told to use. Its own choice costs more to set up than most of our
/// queries cost to solve.
class Procedures {
 public:
  explicit Procedures(Z3_context context) : context_(context) {}
  const Z3Tactic& suiting(const Formula& formula);

 private:
  Z3_context context_;
  std::map<Logic, Z3Tactic> procedures_;
};

}  // namespace clprove::solver::smt
