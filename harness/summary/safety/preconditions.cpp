#include "summary/safety/safety.hpp"

namespace clprove::summary {

namespace {

bool addPrecondition(Setting& kernel, const std::vector<const ir::Function*>& code,
                     std::uint32_t launch, const Pins& pins, Safety& result) {
  const plan::Launch& own = kernel.plan.launches[launch];
  const plan::Launch& host = kernel.plan.launches[kernel.launch];
  Setting setting(kernel.session, kernel.plan, launch, code, pins, &kernel);
  const bool asksIds =
      std::ranges::count(code[launch]->code, ir::Opcode::Id, &ir::Instruction::opcode) != 0;
  const bool isAlike =
      own.geometry.global == host.geometry.global && own.geometry.offset == host.geometry.offset &&
      own.geometry.local == host.geometry.local && own.openGlobal == host.openGlobal;
  const bool writes = std::ranges::any_of(
      setting.memories, [](const Memory& memory) { return memory.isShared() && memory.isWritten; });
  if (writes || (asksIds && (!isAlike || (setting.code.facts.dependsOnGroups &&
                                          !kernel.code.facts.dependsOnGroups))))
    throw GaveUp(GaveUp::Reason::Unsupported, "a summary cannot follow this assumption", {},
                 code[launch]->location);
  setting.premises = kernel.premises;
  const Trace trace = traceOf(setting, Unrolling::All);
  kernel.premises.insert(kernel.premises.end(), trace.assumed.begin(), trace.assumed.end());
  result.assumesOfItems |= trace.loops.size() > 1;
  bool isSafe = trace.accesses.empty() && trace.checks.empty() && trace.loops.size() == 1;
  if (!isSafe) {
    Vocabulary vocabulary;
    Knowledge knowledge(setting, trace, vocabulary);
    isSafe = proveSafety(knowledge, result);
  }
  setting.symbols.forgetTrace();
  return isSafe;
}

}  // namespace

bool addPreconditions(Setting& kernel, const std::vector<const ir::Function*>& code,
                      const Pins& pins, Safety& result) {
  for (std::uint32_t launch = 0; launch < code.size(); ++launch) {
    if (kernel.plan.launches[launch].role == plan::Launch::Role::Precondition &&
        !addPrecondition(kernel, code, launch, pins, result))
      return false;
  }
  return true;
}

}  // namespace clprove::summary
