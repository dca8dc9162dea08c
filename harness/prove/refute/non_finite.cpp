#include "prove/refute/non_finite.hpp"

#include <algorithm>

#include "floats/witness/pattern.hpp"
#include "prove/refute/replayer.hpp"
#include "prove/refute/trials.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kWorkOfNonFiniteTrials = 1 << 18;
constexpr std::uint64_t kMostItemsInTrial = 1 << 10;
constexpr std::uint64_t kMostCellsDrawn = 1 << 10;

/// Sums of modest floats, and of products of two, stay finite.
bool mayLeaveRange(const ir::Instruction& instruction) {
  using enum term::Op;
  if (!instruction.type.isFloat() || instruction.op < FAdd) return false;
  return instruction.type == term::kF16 || instruction.op == FMul || instruction.op == FDiv ||
         instruction.op == FSqrt || instruction.op == Call;
}

}  // namespace

void lookForNonFinite(const Subject& plan, const term::Assignment& example, Findings& findings) {
  const Task& task = plan.task;
  bool isWorthIt = false;
  for (std::size_t launch = 0; launch < task.code.size(); ++launch)
    isWorthIt |= task.plan.launches[launch].role == plan::Launch::Role::Kernel &&
                 std::ranges::any_of(task.code[launch]->code, mayLeaveRange);
  if (!isWorthIt || task.settings.disables(kNonFiniteTrials.name)) return;
  const Activity phase(task.budget, kNonFiniteTrials.level, kNonFiniteTrials.name);
  std::vector<explore::ReplayedFault> faults;
  try {
    const Fuel fuel(task.budget, kWorkOfNonFiniteTrials);
    for (unsigned round = 0; round < 2 * floats::Pattern::kStyles && faults.empty(); ++round) {
      const std::vector<explore::Case>& samples = plan.cases.samples();
      const explore::Case& chosen =
          round < floats::Pattern::kStyles ? samples.back() : samples[round % samples.size()];
      const floats::Pattern pattern(*task.plan.terms, floats::Pattern::Reach::Modest,
                                    task.settings.seed, round);
      plan::Witness witness{.inputs = chosen.fixed,
                            .dispatch = chosen.dispatch,
                            .floats = plan::Witness::Floats::NonFinite};
      witness.inputs.cells.insert(example.cells.begin(), example.cells.end());
      for (const plan::Buffer& buffer : task.plan.buffers) {
        if (buffer.fixed.empty() && buffer.element.cell().type.isFloat() &&
            pattern(buffer.contents, 0) != 0)
          witness.inputs.rest[buffer.contents] = pattern(buffer.contents, 0);
      }
      witness.inputs = drawInputs(task, std::move(witness.inputs), pattern, kMostCellsDrawn);
      const explore::Grid grid = plan.gridIn(chosen);
      if (grid.itemCount() > kMostItemsInTrial && grid.groupCount() > 1) witness.groups = {0};
      faults = replayForFaults(task, plan.session, witness).faults;
      std::erase_if(faults, [](const explore::ReplayedFault& fault) {
        return fault.key.kind != plan::Kind::NonFinite;
      });
    }
  } catch (const GaveUp&) {
    // A warning gets only a short search.
  }
  if (!faults.empty()) phase.succeed();
  findings.add(std::move(faults));
}

}  // namespace clprove::prove
