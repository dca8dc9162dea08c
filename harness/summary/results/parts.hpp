#pragma once

#include "summary/results/values.hpp"

namespace clprove::summary {

/// The values of a body for all values of some variables, within their ranges, that meet a
/// condition.
struct Part {
  std::vector<Atom> variables;
  Formula domain = kAlways;
  Term body = kNone;
  friend bool operator==(const Part&, const Part&) = default;
};
using Parts = std::vector<Part>;

using Distributes = std::function<bool(Term factor, bool divides)>;

/// All that the operator combines to give the term, with variables that nothing else has. A factor
/// of a sum goes to each summand if it passes `distributes`, which only a finite one may, and no
/// divisor that may be 0.
Parts partsOf(Values& values, Op op, Term term, const Distributes& distributes = {});

/// With one part for each value of the variables, where those are few.
Parts expanded(Values& values, const Parts& parts);
/// With one part for all that have the same variables and condition.
Parts merged(Values& values, Op op, const Parts& parts);

/// The operator of a fold or a combination at the top of a term, under choices and factors.
std::optional<Op> operatorOf(Values& values, Term term);

}  // namespace clprove::summary
