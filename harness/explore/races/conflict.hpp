#pragma once

#include "explore/launch.hpp"
#include "explore/races/access.hpp"

namespace clprove::explore {

/// Whether it is known to start at a multiple of its size.
bool isAligned(Context& context, const Access& access);

/// That two ranges of bytes, at 64-bit offsets, have one in common.
term::Term bytesOverlap(Context& context, term::Term first, unsigned firstSize, term::Term second,
                        unsigned secondSize);

/// Judges pairs of accesses to one region that a race detector could not order.
class Conflicts {
 public:
  /// With `oneOrder`, atomics run in one order that must stand for all.
  Conflicts(Launch& launch, bool oneOrder)
      : launch_(launch), context_(launch.context), oneOrder_(oneOrder) {}

  /// False if no two accesses by these instructions, with these uses, can matter.
  [[nodiscard]] bool canMatter(const Access& a, const Access& b) const;
  [[nodiscard]] bool areAtomicTogether(const Access& a, const Access& b) const;
  /// Whether a race between the two instructions has been found already.
  bool isSettled(const Access& a, const Access& b, plan::Kind kind = plan::Kind::DataRace);
  term::Term overlap(const Access& a, const Access& b);
  /// `a` ran first. The two are unordered where `unordered` holds.
  void check(const Access& a, const Access& b, term::Term unordered);

 private:
  [[nodiscard]] FaultKey keyOf(const Access& a, const Access& b, plan::Kind kind) const;

  term::Term storeTheSame(const Access& a, const Access& b);
  [[nodiscard]] std::string reasonFor(const Access& a, const Access& b) const;
  [[nodiscard]] ReplayedFault describe(const Access& a, const Access& b, bool benign) const;

  Launch& launch_;
  Context& context_;
  bool oneOrder_;
  unsigned orderQuestions_ = 0;
};

}  // namespace clprove::explore
