#pragma once

#include "summary/facts/knowledge.hpp"

/// Guesses at invariants. A wrong one costs only time.
namespace clprove::summary {

/// Adds what the formula compares with zero.
void collectLiterals(const arith::Algebra& algebra, Formula formula,
                     std::vector<Polynomial>& literals);

/// The differences that the conditions in a loop compare with zero and that its iterations change,
/// as if nothing wrapped. With `decideExit`, only those on the way back.
std::vector<Polynomial> testsOf(Knowledge& knowledge, LoopId id, bool decideExit);

/// What makes an example likelier to happen: the loops around the path have come so far with
/// nothing wrapped, and their variables start with their first values.
std::vector<Formula> wishesOn(Knowledge& knowledge, PathId path);

std::vector<Formula> candidatesFor(Knowledge& knowledge, LoopId id);
std::vector<ContentBound> candidatesFor(Knowledge& knowledge, std::uint32_t region, Type type);

}  // namespace clprove::summary
