#pragma once

#include "explore/session.hpp"
#include "prove/task.hpp"

namespace clprove::prove {

/// A few small values for the scalars, from the least up: around a group, and around the whole
/// launch. They meet `assumed` where such were found. There is at least one.
std::vector<term::Assignment> sampleScalars(const Task& task, explore::Session& session,
                                            const std::vector<term::SymbolId>& scalars,
                                            term::Term assumed);

/// As "n=3, k=17".
std::string describeScalars(const term::Store& terms, const term::Assignment& values);

/// The elements of all buffers and the work-items of all launches, together.
double elementsAt(const Task& task, const term::Assignment& values);

/// With one of the scalars as near the end of its range as leaves at most so many elements and
/// work-items in all. Nothing if it cannot grow.
std::optional<term::Assignment> raised(const Task& task, term::Assignment values,
                                       term::SymbolId scalar, term::Term assumed,
                                       std::uint64_t mostElements);

}  // namespace clprove::prove
