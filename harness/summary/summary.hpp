#pragma once

#include "summary/trace/trace.hpp"

/// Safety for all sizes at once, from one arbitrary work-item in one arbitrary iteration of each
/// loop.
namespace clprove::summary {

/// Inputs, and a place in the launch, that meet what is known of a suspected fault.
struct Example {
  term::Assignment inputs;
  std::optional<plan::Extent> localSize;  ///< If the kernel can tell.
  std::vector<plan::Extent> items;        ///< By global id, less the offset.
};

struct Suspicion {
  explore::FaultKey key;
  std::string reason;
  std::optional<Site> loop;  ///< The summarised loop around it.
  std::optional<Example> example;
  bool isWarning = false;
};

struct Safety {
  /// All that is not ruled out, as far as it was asked about. With only warnings the launch is
  /// safe.
  std::vector<Suspicion> suspicions;
  std::vector<std::string> assumptions;
  std::map<std::string, std::uint64_t> neededElements;
  std::optional<Example> example;  ///< Of the premises, if it is safe.
  std::vector<Term> premises;      ///< Those on the inputs alone.
  bool assumesOfItems = false;     ///< The code assumes more than those.
  bool isVacuous = false;          ///< No input meets the premises.
};

/// Of one kernel of a plan, on whatever the earlier ones leave. Throws GaveUp for what it cannot
/// follow.
Safety checkSafety(explore::Session& session, const plan::Plan& plan,
                   const std::vector<const ir::Function*>& code, std::uint32_t launch,
                   const Pins& pins, Unrolling unrolling);

/// For each of these scalars, which are sides of images: expressions over the others, such that no
/// position lies outside if it is at least all of them. Nothing rests on that being so. Throws
/// GaveUp if there are none.
std::vector<std::vector<std::string>> neededSides(explore::Session& session, const plan::Plan& plan,
                                                  const std::vector<const ir::Function*>& code,
                                                  std::uint32_t launch,
                                                  const std::vector<Term>& sides);

/// Scalars that meet `premise` and the plan's own, each at least as large as wished where it can
/// be, and not much larger.
std::optional<term::Assignment> scalarsNear(explore::Session& session, const plan::Plan& plan,
                                            const std::vector<const ir::Function*>& code,
                                            std::uint32_t launch, Term premise,
                                            const term::Assignment& wish);

}  // namespace clprove::summary
