#pragma once

#include <optional>

#include "term/store.hpp"

// A guard is the condition under which a path runs: a left-nested conjunction that grows by one
// conjunct at each branch on data. These functions look only at that shape and never at a solver.
namespace clprove::explore {

inline term::Term lastConjunct(const term::Store& terms, term::Term guard) {
  return terms.node(guard).op == term::Op::And ? terms.node(guard).b : guard;
}

/// The guard without its last conjunct.
inline term::Term earlierConjuncts(const term::Store& terms, term::Term guard) {
  return terms.node(guard).op == term::Op::And ? terms.node(guard).a : term::kTrue;
}

/// The value of `condition` wherever `guard` holds, if the guard's conjuncts settle it.
std::optional<bool> knownUnder(const term::Store& terms, term::Term guard, term::Term condition);

inline bool implies(const term::Store& terms, term::Term guard, term::Term condition) {
  return knownUnder(terms, guard, condition).value_or(false);
}

/// Strips the choices that `guard` settles from the top of a term.
term::Term simplifyUnder(const term::Store& terms, term::Term guard, term::Term term);

struct JoinedGuards {
  term::Term either;    ///< The guard of the joined path.
  term::Term selector;  ///< Given `either`, whether the first path was taken.
};

/// Joins two paths that exclude each other.
JoinedGuards joinGuards(term::Store& terms, term::Term first, term::Term second);

}  // namespace clprove::explore
