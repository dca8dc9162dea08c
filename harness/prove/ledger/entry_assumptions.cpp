#include "prove/ledger/entry_assumptions.hpp"

#include <algorithm>

#include "explore/execution.hpp"

namespace clprove::prove {

using ir::Opcode;
using Role = plan::Launch::Role;

namespace {

/// The function up to its first loop or meeting, for a work-item that may be any and may read
/// anything. What that assumes, some real work-item assumes too.
ir::Function openingOf(const explore::Code& code) {
  ir::Function opening = code.function;
  const std::uint32_t last = opening.code.size() - 1;
  bool isOver = false;
  for (std::uint32_t pc = 0; pc < last; ++pc) {
    ir::Instruction& instruction = opening.code[pc];
    const Opcode opcode = instruction.opcode;
    isOver = isOver || code.facts.isInLoop(pc) || explore::isConvergent(opcode) ||
             opcode == Opcode::Unsupported;
    const bool isKept = opcode == Opcode::Move || opcode == Opcode::Compute ||
                        opcode == Opcode::Assume || opcode == Opcode::Branch ||
                        opcode == Opcode::Jump;
    if (isOver || (!isKept && instruction.result == ir::kNoReg)) {
      instruction = {.opcode = Opcode::Jump, .target = isOver ? last : pc + 1};
    } else if (!isKept) {
      instruction = {.opcode = Opcode::Arbitrary,
                     .result = instruction.result,
                     .type = code.typeOf(instruction.result)};
    }
  }
  return opening;
}

}  // namespace

term::Term entryAssumptions(const Task& task, explore::Session& session) {
  plan::Plan plan{
      .terms = task.plan.terms, .buffers = task.plan.buffers, .assumptions = task.plan.assumptions};
  std::vector<const ir::Function*> code;
  explore::Case chosen;
  for (std::size_t number = 0; number < task.code.size(); ++number) {
    const plan::Launch& launch = task.plan.launches[number];
    const explore::Code& whole = session.codeOf(*task.code[number]);
    const bool isFirstKernel =
        launch.role == Role::Kernel &&
        std::none_of(task.plan.launches.begin(),
                     task.plan.launches.begin() + static_cast<std::ptrdiff_t>(number),
                     [](const plan::Launch& earlier) { return earlier.role == Role::Kernel; });
    if (!whole.facts.assumes || (launch.role != Role::Precondition && !isFirstKernel)) continue;
    plan.launches.push_back(
        {.role = Role::Precondition, .program = launch.program, .arguments = launch.arguments});
    code.push_back(&session.keep(openingOf(whole)));
    chosen.dispatch.localSizes.push_back({1, 1, 1});
  }
  explore::Precisions precisions;
  plan::Coverage coverage;
  explore::Context context(session, nullptr, nullptr);
  explore::Execution(context, plan, code, chosen, precisions, coverage).assume();
  term::Term all = term::kTrue;
  for (const term::Term condition : context.premises.assumptions())
    all = session.terms.both(all, condition);
  return all;
}

}  // namespace clprove::prove
