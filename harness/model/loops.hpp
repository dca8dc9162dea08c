#pragma once

#include "model/recording.hpp"

namespace clprove::model {

/// Makes the claim in each iteration of the loops that are running.
void addClaim(Recording& recording, plan::Claim claim, Where where);

/// Whether it rests on what a kernel has left, perhaps through a fold.
bool readsResults(const Recording& recording, term::Term term);

/// `what` may rest on no loop, and none may be running.
void requireNoLoop(const Recording& recording, term::Term term, const std::string& what,
                   Where where);
/// Nor may it rest on the contents of a buffer.
void requireScalars(const Recording& recording, term::Term term, const std::string& what,
                    Where where);

}  // namespace clprove::model
