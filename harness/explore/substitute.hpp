#pragma once

#include "explore/value.hpp"
#include "term/store.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

/// `term` with a cell of a Choice symbol replaced.
inline term::Term replaceLeaf(term::Store& terms, term::Term term, term::Term leaf,
                              term::Term with) {
  if (term < leaf) return term;
  return term::Substitution(terms, term::kHasChoice,
                            [&](term::Term found) { return found == leaf ? with : found; })(term);
}

inline Value replaceLeaf(term::Store& terms, Value value, term::Term leaf, term::Term with) {
  return value.isConcrete() ? value : valueOf(terms, replaceLeaf(terms, value.term, leaf, with));
}

}  // namespace clprove::explore
