#pragma once

#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

/// A fault that a summary could not rule out.
struct Doubt {
  plan::Kind kind = plan::Kind::Assertion;
  std::uint32_t pc = 0;
  std::uint32_t otherPc = 0;
  PathId path = 0;
  std::string missing;            ///< The fact that would have.
  std::vector<Formula> formulas;  ///< What its input meets.
  std::optional<std::array<Polynomial, 6>>
      otherIds;  ///< Of a second work-item, in the order of Origin::Id.
};

using Doubts = std::vector<Doubt>;

/// Adds a doubt unless the goal holds on the path. False if it has.
bool demand(Knowledge& knowledge, plan::Kind kind, std::uint32_t pc, PathId path, Formula goal,
            Doubts& doubts, arith::Effort effort = arith::Effort::Full);

/// All that holds where a work-item is on the path, with the facts of `more` too.
std::vector<Formula> knownOn(Knowledge& knowledge, PathId path, std::vector<Formula> more);

/// Each of these adds what it cannot show, and stops at a few.
void checkTermination(Knowledge& knowledge, Doubts& doubts);
void checkConvergence(Knowledge& knowledge, Doubts& doubts);
void checkRaces(Knowledge& knowledge, Doubts& doubts);
void checkInitialisation(Knowledge& knowledge, Doubts& doubts);

inline constexpr std::size_t kMostDoubts = 3;

/// A second work-item of the launch, in arbitrary iterations.
class OtherItem {
 public:
  /// It has the first one's iteration of each loop among `sharedLoops`.
  OtherItem(Knowledge& knowledge, bool isInSameGroup, const std::vector<LoopId>& sharedLoops);

  arith::Substitution rename;
  std::array<Polynomial, 6> ids;
  Formula isAnother = kNever;  ///< In the same group, or else in another.
};

}  // namespace clprove::summary
