#pragma once

#include <memory>

#include "prove/task.hpp"

namespace clprove::prove {

/// All that `Settings::disabled` may name.
std::vector<Technique> techniques();

/// Decides one task, which must outlive it.
class Verifier {
 public:
  /// In the largest sample for a device: a few tenths of a second, or a few seconds and 400 MiB.
  static constexpr std::uint64_t kFewElements = 1 << 16;
  static constexpr std::uint64_t kManyElements = 1 << 21;

  explicit Verifier(const Task& task);
  ~Verifier();

  /// Throws Error if the plan makes no sense, as when no input meets its assumptions.
  plan::Result decide();
  /// After a proof, runs each case again for what a device should give. Throws GaveUp if that takes
  /// far more than the proof did. Gives the values of the scalars in each, if they are only samples
  /// of what was proved.
  std::vector<std::string> collectEvidence(const EvidenceSink& sink,
                                           std::uint64_t mostElements = kFewElements);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline plan::Result prove(const Task& task) { return Verifier(task).decide(); }

/// See summary::neededSides. It is for the task's last kernel.
std::vector<std::vector<std::string>> neededSides(const Task& task,
                                                  const std::vector<term::Term>& sides);

/// Runs one execution on concrete values. The verdict is Refuted, with the faults that showed, or
/// Proved if this execution has none. `sink` is given its terms either way. Throws Error if the
/// witness does not fit the plan.
plan::Result replay(const Task& task, const plan::Witness& witness, const EvidenceSink& sink = {});

}  // namespace clprove::prove
