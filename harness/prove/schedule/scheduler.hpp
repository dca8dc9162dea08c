#pragma once

#include <map>

#include "prove/refute/findings.hpp"

namespace clprove::prove {

/// By case: how precisely it was run when it was proved, if that took more than the default.
using CasePrecisions = std::map<std::uint64_t, explore::Precisions>;

/// The methods and phases that `schedule` may leave out.
std::vector<Technique> scheduledTechniques();

/// Lets the methods take turns, each with four times the fuel of its last, until the ledger is
/// complete, a fault has replayed or none can do more. Gives the reasons for what stays open.
std::vector<plan::Finding> schedule(const Task& task, explore::Session& session, Cases& cases,
                                    Ledger& ledger, Findings& findings, CasePrecisions& precisions);

}  // namespace clprove::prove
