#include "summary/summary.hpp"

#include <fmt/core.h>

#include "summary/facts/candidates.hpp"
#include "summary/facts/invariants.hpp"
#include "summary/safety/example.hpp"
#include "summary/safety/needed_size.hpp"
#include "support/text.hpp"

namespace clprove::summary {

namespace {

using plan::Kind;

class SafetyCheck {
 public:
  SafetyCheck(Setting& setting, const Trace& trace, Safety& result)
      : knowledge_(setting, trace), result_(result) {}

  /// False if an error is suspected.
  bool run() {
    const auto phase = [&](const char* name, const std::function<void()>& work) {
      const Activity activity(setting_.session.budget, Level::Tactic, name);
      if (!hasError()) work();
      if (!hasError()) activity.succeed();
    };
    phase("invariants", [&] { findInvariants(knowledge_); });
    phase("bounds", [&] { checkBounds(); });
    phase("conditions", [&] { checkConditions(); });
    phase("barriers", [&] { checkConvergence(knowledge_, doubts_); });
    phase("races", [&] { checkRaces(knowledge_, doubts_); });
    phase("initialisation", [&] { checkInitialisation(knowledge_, doubts_); });
    phase("termination", [&] { checkTermination(knowledge_, doubts_); });
    phase("overflow", [&] { checkOverflow(); });
    const Activity activity(setting_.session.budget, Level::Tactic, "examples");
    for (const Doubt& doubt : doubts_) report(doubt);
    for (const auto* notes : {&std::as_const(setting_.notes), &trace_.notes})
      result_.assumptions.insert(result_.assumptions.end(), notes->begin(), notes->end());
    if (knowledge_.read.flushesAlike())
      result_.assumptions.emplace_back(
          "a device that flushes denormals does so in comparisons and roundings alike");
    return !hasError();
  }

  bool isVacuous() {
    return knowledge_.prover().proves(knowledge_.ofLaunch, kNever, arith::Effort::Medium);
  }
  std::optional<Example> example() {
    return exampleOf(knowledge_, knowledge_.prover().formulasOf(knowledge_.contextOf(0)));
  }

 private:
  [[nodiscard]] bool isError(Kind kind) const {
    return setting_.session.settings.strict ||
           (kind != Kind::BenignRace && kind != Kind::SignedOverflow);
  }
  [[nodiscard]] bool hasError() const {
    return std::ranges::any_of(doubts_, [&](const Doubt& doubt) { return isError(doubt.kind); });
  }

  void checkConditions() {
    for (const Check& check : trace_.checks) {
      if (check.kind != Kind::UninitializedRead && check.kind != Kind::SignedOverflow &&
          doubts_.size() < kMostDoubts)
        demand(knowledge_, check.kind, check.pc, check.path, knowledge_.read.truth(check.holds),
               doubts_);
    }
  }

  void checkOverflow() {
    Doubts found;
    for (const Check& check : trace_.checks) {
      const auto isSame = [&](const Doubt& doubt) { return doubt.pc == check.pc; };
      if (check.kind == Kind::SignedOverflow && found.size() < kMostDoubts &&
          std::ranges::none_of(found, isSame))
        demand(knowledge_, check.kind, check.pc, check.path, knowledge_.read.truth(check.holds),
               found, isError(check.kind) ? arith::Effort::Full : arith::Effort::Quick);
    }
    doubts_.insert(doubts_.end(), found.begin(), found.end());
  }

  void checkBounds() {
    arith::Algebra& algebra = knowledge_.algebra;
    std::map<std::uint32_t, NeededSize> needed;
    for (const Access& access : trace_.accesses) {
      if (!access.isReal() || doubts_.size() >= kMostDoubts) continue;
      const Memory& memory = setting_.memories[access.object];
      const Polynomial offset = knowledge_.offsetOf(access);
      const Polynomial end = offset + Int{access.bytes};
      const Formula fits =
          memory.bytes == kNone
              ? kAlways
              : algebra.atMost(
                    end, knowledge_.prover().simplify(knowledge_.ofLaunch,
                                                      knowledge_.read.number(memory.bytes, false)));
      if (!demand(knowledge_, Kind::OutOfBounds, access.pc, access.path,
                  algebra.both(algebra.atLeastZero(offset), fits), doubts_) ||
          memory.bytes != kNone)
        continue;
      const Int width = setting_.memories[memory.region].object->element.size;
      if (needed.try_emplace(memory.region, knowledge_)
              .first->second.raiseTo(access.path, algebra.quotient(end + (width - 1), width)))
        continue;
      const std::string& name = memory.object->variable.name;
      throw GaveUp(GaveUp::Reason::Limit,
                   fmt::format("the size that {} needs is not known: an index into it rests on "
                               "buffer contents or an unbounded scalar, or it wraps",
                               name),
                   fmt::format("give its size with --buffer {}=COUNT", name),
                   setting_.code.siteOf(access.pc).location);
    }
    for (const auto& [region, size] : needed) {
      const std::string& name = setting_.memories[region].object->variable.name;
      std::vector<std::string> ends;
      for (const Polynomial& end : size.ends()) ends.push_back(toString(algebra, end));
      if (size.ends().size() == 1 && size.ends()[0].isConstant()) {
        result_.neededElements[name] =
            std::max<Int>(result_.neededElements[name], size.ends()[0].constant());
      } else if (!ends.empty()) {
        result_.assumptions.push_back(
            fmt::format("{} has at least {} elements", name,
                        ends.size() == 1 ? ends[0] : "max(" + join(ends, ", ") + ")"));
      }
    }
  }

  void report(const Doubt& doubt) {
    Suspicion suspicion{{doubt.kind, setting_.launch, doubt.pc, doubt.otherPc}, doubt.missing};
    suspicion.isWarning = !isError(doubt.kind);
    if (const LoopId loop = trace_.paths[doubt.path].loop; loop != 0)
      suspicion.loop = setting_.code.siteOf(trace_.loops[loop].span->first);
    try {
      std::vector<Formula> likely = doubt.formulas;
      for (const Formula wish : wishesOn(knowledge_, doubt.path)) likely.push_back(wish);
      const bool isSought =
          doubt.kind != Kind::Unsupported && !setting_.session.isReported(suspicion.key);
      if (isSought && doubt.kind != Kind::Deadlock)
        suspicion.example = exampleOf(knowledge_, likely, doubt.otherIds);
      if (isSought && !suspicion.example)
        suspicion.example = exampleOf(knowledge_, doubt.formulas, doubt.otherIds);
    } catch (const arith::TooLarge&) {
      // It stands without one.
    }
    result_.suspicions.push_back(std::move(suspicion));
  }

  Knowledge knowledge_;
  Safety& result_;
  Setting& setting_ = knowledge_.setting;
  const Trace& trace_ = knowledge_.trace;
  Doubts doubts_;
};

/// Makes what a precondition assumes a premise of the kernel. False if it may be unsafe itself.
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
  return (trace.accesses.empty() && trace.checks.empty() && trace.loops.size() == 1) ||
         SafetyCheck(setting, trace, result).run();
}

}  // namespace

Safety checkSafety(explore::Session& session, const plan::Plan& plan,
                   const std::vector<const ir::Function*>& code, std::uint32_t launch,
                   const Pins& pins, Unrolling unrolling) try {
  Safety result;
  Setting setting(session, plan, launch, code, pins);
  for (std::uint32_t other = 0; other < plan.launches.size(); ++other) {
    if (plan.launches[other].role == plan::Launch::Role::Precondition &&
        !addPrecondition(setting, code, other, pins, result))
      return result;
  }
  const Trace trace = traceOf(setting, unrolling);
  result.premises = setting.premises;
  result.premises.insert(result.premises.end(), trace.assumed.begin(), trace.assumed.end());
  std::erase_if(result.premises, [&](Term premise) {
    return std::ranges::count(setting.space.premises, premise) != 0;
  });
  result.assumesOfItems |= std::erase_if(result.premises,
                                         [&](Term premise) {
                                           return session.terms.has(premise, term::kHasChoice);
                                         }) != 0 ||
                           trace.ignoresAssumptions;
  SafetyCheck check(setting, trace, result);
  result.isVacuous = check.isVacuous();
  if (!result.isVacuous && check.run()) result.example = check.example();
  return result;
} catch (const arith::TooLarge&) {
  throw GaveUp(GaveUp::Reason::Limit, "an index is too large a polynomial for a summary");
}

std::optional<term::Assignment> scalarsNear(explore::Session& session, const plan::Plan& plan,
                                            const std::vector<const ir::Function*>& code,
                                            std::uint32_t launch, Term premise,
                                            const term::Assignment& wish) try {
  Setting setting(session, plan, launch, code, {});
  setting.premises.push_back(premise);
  const Trace nothing;
  Knowledge knowledge(setting, nothing);
  std::vector<Formula> formulas = knowledge.prover().formulasOf(knowledge.ofLaunch);
  for (const auto& [cell, bits] : wish.cells) {
    const Formula isLarge = knowledge.algebra.atMost(
        Int{bits}, knowledge.read.modular(session.terms.input(cell.first, cell.second)));
    if (!knowledge.prover().decide({isLarge}, formulas, arith::Effort::Quick).isRefuted)
      formulas.push_back(isLarge);
  }
  const std::optional<Example> example = exampleOf(knowledge, formulas);
  return example ? std::optional(example->inputs) : std::nullopt;
} catch (const arith::TooLarge&) {
  return std::nullopt;
}

}  // namespace clprove::summary
