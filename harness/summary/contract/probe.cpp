#include "summary/contract/contract.hpp"
#include "summary/summary.hpp"

namespace clprove::summary {

bool usesSubGroups(const ir::Function& kernel) { return explore::Facts(kernel).usesSubGroups; }

Probe probe(const Subject& subject) {
  constexpr std::uint32_t kWidestSubGroup = 64;
  explore::Session session(*subject.plan.terms, subject.settings, subject.budget);
  // What counts as reported gets no example.
  session.isReported = [](const explore::FaultKey&) { return true; };
  const ir::Function& kernel = *subject.code[subject.kernel()];
  Probe found;
  std::optional<std::uint32_t> given = subject.settings.subGroupSize;
  if (!given) given = usesSubGroups(kernel) ? kernel.requiredSubGroupSize : 1;

  const auto isSafe = [&](std::uint32_t subGroupSize, Unrolling unrolling) {
    const Safety safety = Summary(session, subject.plan, subject.code,
                                  {.subGroupSize = subGroupSize}, unrolling, std::nullopt)
                              .checkSafety(subject.kernel());
    const auto error = std::ranges::find(safety.suspicions, false, &Suspicion::isWarning);
    if (error != safety.suspicions.end()) {
      found.suspectsRace |= error->key.kind == plan::Kind::DataRace ||
                            error->key.kind == plan::Kind::BarrierDivergence;
      return false;
    }
    found.warnings = std::max(found.warnings, safety.suspicions.size());
    found.sizes = safety.neededSizes;
    for (const auto& [name, elements] : safety.neededElements)
      found.sizes[name] = std::to_string(elements);
    return safety.example.has_value();
  };
  for (const Unrolling unrolling : {Unrolling::WhereIndicesNeedIt, Unrolling::All}) {
    try {
      found.isSafe = true;
      for (std::uint32_t size = given.value_or(1);
           found.isSafe && size <= given.value_or(kWidestSubGroup); size *= 2)
        found.isSafe = isSafe(size, unrolling);
    } catch (const GaveUp&) {
      found.isSafe = false;
    }
    if (found.isSafe) break;
  }
  return found;
}

}  // namespace clprove::summary
