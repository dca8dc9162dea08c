#pragma once

#include <map>

#include "floats/shapes.hpp"

namespace clprove::floats {

/// The compiler folds and rounds `M_PI_F / 180` before we see it. For each constant of `term` that
/// up to three of those of `other` fold to, this gives that formula.
std::map<Term, Term> foldedConstants(Store& store, Term term, Term other);

}  // namespace clprove::floats
