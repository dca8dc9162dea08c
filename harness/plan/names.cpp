#include "plan/names.hpp"

#include "plan/finding.hpp"
#include "plan/result.hpp"

namespace clprove::plan {

std::string_view name(Kind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::string_view name(Severity severity) {
  return kSeverityNames.at(static_cast<std::size_t>(severity));
}

std::string_view name(Verdict verdict) {
  return kVerdictNames.at(static_cast<std::size_t>(verdict));
}

std::optional<Kind> parseKind(std::string_view name) {
  for (std::size_t i = 0; i < kKindNames.size(); ++i)
    if (kKindNames[i] == name) return static_cast<Kind>(i);
  return std::nullopt;
}

int exitCode(Verdict verdict) {
  switch (verdict) {
    case Verdict::Proved: return 0;
    case Verdict::Refuted: return 1;
    case Verdict::Unknown: return 3;
    case Verdict::Error: break;
  }
  return 2;
}

}  // namespace clprove::plan
