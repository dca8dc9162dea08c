#pragma once

#include <optional>

#include "prove/methods/method.hpp"

namespace clprove::prove {

/// Adds to `inputs` a value from `source` for each scalar and for the first cells of each buffer.
term::Assignment drawInputs(const Task& task, term::Assignment inputs,
                            const term::CellReader& source, std::uint64_t mostCells);

/// Runs a case on edge and seeded inputs, with schedule and addresses in both directions, and gives
/// the first witness with an error. `example` has the cells that the assumptions read. Throws
/// GaveUp when the fuel is spent.
///
/// A fault that takes a crowd of work-items, such as a full bucket, is far easier to meet this way
/// than to solve for. With `atEnds`, only the first and the last group run.
std::optional<plan::Witness> runTrials(const Subject& subject, const explore::Case& chosen,
                                       const term::Assignment& example, bool atEnds = false);

/// The same sizes and work-items, on other contents of the buffers that show a fault.
std::optional<plan::Witness> varyContents(const Task& task, explore::Session& session,
                                          const plan::Witness& given);

}  // namespace clprove::prove
