#pragma once

#include "prove/ledger/goals.hpp"
#include "prove/methods/method.hpp"

namespace clprove::prove {

struct AttemptOptions {
  bool maySearch = false;  ///< Otherwise a run that needs a search of schedules shows nothing.
  bool mayRestart = true;  ///< Otherwise, nor does one that needs any more precision.
  Goals::Comparisons* comparisons = nullptr;  ///< For a partition.
};

/// One symbolic run of a case, with its questions answered: what most methods are made of.
///
/// It shows termination if every execution was followed to its end, safety if each fault on the way
/// is Unsat or tolerated, and the claims if they hold at the end of each schedule. Where a waived
/// race may occur, it shows nothing until the values that it touches have been made arbitrary.
Outcome attempt(const Subject& subject, const explore::Case& chosen, Refinement& refinement,
                const AttemptOptions& options = {});

/// Why the schedules that were not run need no run, as text.
std::vector<std::string> scheduleArguments(const Subject& subject, Refinement& refinement);

/// Whether a kernel gets one buffer under several names, one of them `restrict`. Only a run of all
/// its work-items together checks that.
bool aliasesRestrict(const Task& task);

/// By a run on concrete values.
bool meetsAssumptions(const Subject& subject, const plan::Witness& witness);
/// The same with only its scalars, and contents that the solver finds for the preconditions.
bool hasContentsFor(const Subject& subject, plan::Witness witness);

}  // namespace clprove::prove
