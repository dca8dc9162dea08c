#pragma once

#include <functional>
#include <string>

#include "driver/compiler.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "prove/prove.hpp"

namespace clprove::driver {

/// A check under assumptions that were found for it.
struct Inferred {
  plan::Plan plan;
  plan::Settings settings;
  std::string checkLine;
  std::string remark;
};

/// One check that is waiting to run. Its functions are called in a process of its own.
struct Job {
  std::string name;  ///< The result's, unless the plan has one.
  /// An Error or BuildError that it throws becomes the result.
  std::function<plan::Plan(Compiler&)> makePlan;
  plan::Settings settings;
  bool onDevice = true;  ///< Whether a proof goes on to the device, when one is in use.
  /// Jobs with the same non-empty name here come smallest first. Once one of them is refuted or in
  /// error, the later ones are dropped.
  std::string sweep;
  /// If set, runs in place of prove::prove, and is never cached.
  std::function<plan::Result(const prove::Task&, const prove::EvidenceSink&)> decide;
  /// If set, gives results for what stands beside the plan and is checked by no job. Those of one
  /// name count once.
  std::function<std::vector<plan::Result>(Compiler&)> findUnchecked;
  SourceLocation origin;  ///< What asked for it, such as a check line, if that is in a file.
  /// If set, runs in place of `makePlan`.
  std::function<Inferred(Compiler&, const Budget&)> infer;
  /// If set, may add advice to a result that is no proof, and says whether it has.
  std::function<bool(plan::Result&, Compiler&, const Budget&)> advise;
};

/// A job whose `makePlan` throws this has no result.
struct NothingToCheck {};

}  // namespace clprove::driver
