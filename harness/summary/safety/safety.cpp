#include "summary/safety/safety.hpp"

#include <fmt/core.h>

#include <utility>
#include "summary/facts/candidates.hpp"
#include "summary/facts/invariants.hpp"
#include "summary/safety/example.hpp"
#include "summary/safety/needed_size.hpp"
#include "summary/safety/tickets.hpp"

namespace clprove::summary {

namespace {

using plan::Kind;

class SafetyCheck {
 public:
  SafetyCheck(Knowledge& knowledge, Safety& result) : knowledge_(knowledge), result_(result) {}

  /// False if an error is suspected.
  bool run() {
    const auto phase = [&](const char* name, const std::function<void()>& work) {
      const Activity activity(setting_.session.budget, Level::Tactic, name);
      if (!hasError()) work();
      // The checks stop at a few doubts, so those that are only warnings must not count.
      if (!hasError()) std::ranges::move(std::exchange(doubts_, {}), std::back_inserter(warnings_));
      if (!hasError()) activity.succeed();
    };
    phase("invariants", [&] {
      findInvariants(knowledge_);
      findTickets(knowledge_);
    });
    phase("bounds", [&] { checkBounds(); });
    phase("conditions", [&] { checkConditions(); });
    phase("barriers", [&] { checkConvergence(knowledge_, doubts_); });
    phase("races", [&] { checkRaces(knowledge_, doubts_); });
    phase("initialisation", [&] { checkInitialisation(knowledge_, doubts_); });
    phase("termination", [&] { checkTermination(knowledge_, doubts_); });
    phase("overflow", [&] { checkOverflow(); });
    const Activity activity(setting_.session.budget, Level::Tactic, "examples");
    for (const Doubt& doubt : warnings_) report(doubt);
    for (const Doubt& doubt : doubts_) report(doubt);
    for (const auto* notes : {&std::as_const(setting_.notes), &trace_.notes})
      result_.assumptions.insert(result_.assumptions.end(), notes->begin(), notes->end());
    if (knowledge_.read.flushesAlike())
      result_.assumptions.emplace_back(
          "a device that flushes denormals does so in comparisons and roundings alike");
    return !hasError();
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
          check.kind != Kind::WrongResult && doubts_.size() < kMostDoubts)
        demand(knowledge_, check.kind, check.pc, check.path, knowledge_.read.truth(check.holds),
               doubts_);
    }
  }

  void checkOverflow() {
    for (const Check& check : trace_.checks) {
      const auto isSame = [&](const Doubt& doubt) { return doubt.pc == check.pc; };
      if (check.kind == Kind::SignedOverflow && doubts_.size() < kMostDoubts &&
          std::ranges::none_of(doubts_, isSame))
        demand(knowledge_, check.kind, check.pc, check.path, knowledge_.read.truth(check.holds),
               doubts_, isError(check.kind) ? arith::Effort::Full : arith::Effort::Quick);
    }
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
        std::string& most = result_.neededSizes[name] = ends[0];
        for (const std::string& end : std::span(ends).subspan(1))
          most = fmt::format("max({}, {})", most, end);
        result_.assumptions.push_back(fmt::format("{} has at least {} elements", name, most));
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

  Knowledge& knowledge_;
  Safety& result_;
  Setting& setting_ = knowledge_.setting;
  const Trace& trace_ = knowledge_.trace;
  Doubts doubts_;
  Doubts warnings_;  ///< From the phases that are through.
};

}  // namespace

bool proveSafety(Knowledge& knowledge, Safety& result) {
  return SafetyCheck(knowledge, result).run();
}

}  // namespace clprove::summary
