#include "prove/ledger/assumptions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clprove::prove {

std::vector<std::string> standingAssumptions(const Task& task) {
  std::vector<std::string> texts;
  for (const plan::Assumption& assumption : task.plan.assumptions) {
    if (!assumption.text.empty()) texts.push_back(assumption.text);
  }
  bool wraps = false;
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    const ir::Function& function = *task.code[launch];
    texts.insert(texts.end(), function.assumptions.begin(), function.assumptions.end());
    const bool isPrecondition = task.plan.launches[launch].role == plan::Launch::Role::Precondition;
    for (const ir::Instruction& instruction : function.code) {
      wraps |= instruction.noSignedWrap;
      if (instruction.opcode != ir::Opcode::Assume || isPrecondition) continue;
      const SourceLocation& where = function.sites[instruction.site].location;
      texts.push_back(fmt::format("the condition assumed at {}:{} holds", where.file, where.line));
    }
  }
  if (task.settings.lockStep > 1) {
    texts.push_back(fmt::format(
        "each {} neighbouring work-items of a group run in lock step, and the compiler keeps their "
        "accesses in place, as for volatile",
        task.settings.lockStep));
  }
  if (task.plan.buffers.size() > 1) texts.emplace_back("distinct buffers do not overlap");
  if (wraps) texts.emplace_back("signed integers wrap on overflow");
  for (const plan::Waiver& waiver : task.settings.waivers) {
    texts.push_back(fmt::format("{} is waived {}", plan::name(waiver.kind),
                                waiver.line
                                    ? fmt::format("at {}:{}", waiver.line->file, waiver.line->line)
                                    : "everywhere"));
  }
  return texts;
}

}  // namespace clprove::prove
