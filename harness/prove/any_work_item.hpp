#pragma once

#include <optional>

#include "prove/attempt.hpp"
#include "prove/cases.hpp"
#include "prove/findings.hpp"

namespace clprove::prove {

/// Tries to prove all cases safe at once, with the scalars left open, by running one work-item with
/// an arbitrary id; or one group, if the kernel can tell. Otherwise each pair of work-items is a
/// question in each case.
///
/// Its questions are few but may be hard, so it gets a small share of the time. It returns
/// nothing unless it has a proof or has found a fault.
std::optional<Attempt> proveForAnyWorkItem(const Task& task, explore::Session& session,
                                           const Cases& cases, Findings& findings);

}  // namespace clprove::prove
