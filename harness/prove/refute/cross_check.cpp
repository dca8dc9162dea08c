#include "prove/refute/cross_check.hpp"

#include <algorithm>
#include <set>

#include "prove/refute/trials.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kLeastWork = 1 << 16;
constexpr std::uint64_t kProofsPerCrossCheck = 16;
/// A launch of more work-items than this runs whole only after its ends have.
constexpr std::uint64_t kMostItemsAtOnce = 1 << 11;

}  // namespace

void crossCheck(const Subject& plan, const term::Assignment& example, std::uint64_t workOfProof,
                Findings& findings) {
  const Task& task = plan.task;
  if (task.settings.disables(kCrossCheck.name)) return;
  const Activity phase(task.budget, kCrossCheck.level, kCrossCheck.name);
  const std::vector<explore::Case>& samples = plan.cases.samples();
  const std::set<std::size_t> numbers{0, samples.size() / 2, samples.size() - 1};
  const std::uint64_t work = (kLeastWork + workOfProof / kProofsPerCrossCheck) / numbers.size();
  for (const std::size_t number : numbers) {
    const explore::Case& chosen = samples[number];
    const explore::Grid grid = plan.gridIn(chosen);
    // The groups that do not run might assume what rules the input out.
    const bool hasEnds = grid.itemCount() > kMostItemsAtOnce && grid.groupCount() > 2 &&
                         !plan.factsOf(task.lastKernel()).assumes;
    std::optional<plan::Witness> witness;
    try {
      const Fuel fuel(task.budget, work);
      if (hasEnds) witness = runTrials(plan, chosen, example, true);
      if (!witness &&
          (plan.cases.areSamples() ? grid.itemCount() : plan.cases.work()) <= fuel.left())
        witness = runTrials(plan, chosen, example);
    } catch (const GaveUp&) {
      // The proof stands without the runs that did not fit.
    }
    if (!witness) continue;
    findings.confirmSeeded(*witness,
                           "the cross-check found this after a proof had missed it, which is a bug "
                           "in clprove; please report it");
    phase.succeed();
    return;
  }
}

}  // namespace clprove::prove
