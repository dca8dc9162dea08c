#pragma once

#include "summary/results/parts.hpp"

namespace clprove::summary {

/// A value for each variable of one part, in terms of another's.
using Mapping = std::map<Atom, Polynomial>;

arith::Substitution substitutionOf(arith::Algebra& algebra, const Mapping& mapping);

/// A guess at which instances of two parts read the same cells. A wrong one costs only time.
struct Alignment {
  Mapping forward;  ///< Gives the second part's variables.
  Mapping back;
};

/// The likeliest first.
std::vector<Alignment> alignmentsOf(Values& values, const Part& first, const Part& second);

/// A guess at an instance that meets the part's condition.
Mapping anyInstanceOf(Values& values, const Part& part);

}  // namespace clprove::summary
