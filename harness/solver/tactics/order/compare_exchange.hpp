#pragma once

#include "term/store.hpp"

namespace clprove::solver {

/// An equivalent condition with compare-exchange steps taken out of the counts that it compares:
/// as many of min(a, b) and max(a, b) equal some value as do of a and b. This shows that a sorting
/// network permutes its keys.
term::Term undoExchanges(term::Store& store, term::Term condition, term::View view);

}  // namespace clprove::solver
