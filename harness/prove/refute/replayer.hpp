#pragma once

#include <vector>

#include "explore/faults.hpp"
#include "explore/session.hpp"
#include "prove/task.hpp"

namespace clprove::prove {

struct Replay {
  bool meetsAssumptions = true;
  std::vector<explore::ReplayedFault> faults;  ///< None unless it meets the assumptions.
};

inline std::optional<explore::FaultKey> firstError(
    const std::vector<explore::ReplayedFault>& faults) {
  for (const explore::ReplayedFault& fault : faults) {
    if (fault.finding.severity == plan::Severity::Error) return fault.key;
  }
  return std::nullopt;
}

/// Runs one execution on concrete values. The findings carry the witness and its inputs.
Replay replayWitness(const Task& task, explore::Session& session, const plan::Witness& witness,
                     explore::Observer* observer = nullptr, const EvidenceSink& sink = {});

/// The same, for an input that was not chosen to show a wrong result. One that may come from
/// rounding, which a proof over the reals leaves out, is then not reported.
Replay replayForFaults(const Task& task, explore::Session& session, const plan::Witness& witness);

}  // namespace clprove::prove
