#pragma once

#include <vector>

#include "explore/faults.hpp"
#include "explore/session.hpp"
#include "prove/prove.hpp"

namespace clprove::prove {

struct Replay {
  bool meetsAssumptions = true;
  std::vector<explore::Sighting> sightings;  ///< None unless it meets the assumptions.
};

/// Runs one execution on concrete values. The findings carry the witness and its inputs.
Replay replayWitness(const Task& task, explore::Session& session, const plan::Witness& witness,
                     explore::Observer* observer = nullptr, const EvidenceSink& sink = {});

}  // namespace clprove::prove
