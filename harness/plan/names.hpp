#pragma once

#include <array>
#include <string_view>

#include "plan/result.hpp"

/// How saved files and reports spell enumerators, in the order of their declarations.
namespace clprove::plan {

template <auto Last>
using Names = std::array<std::string_view, static_cast<std::size_t>(Last) + 1>;

inline constexpr Names<Kind::Limit> kKindNames{"data-race",
                                               "benign-race",
                                               "barrier-divergence",
                                               "deadlock",
                                               "out-of-bounds",
                                               "misaligned",
                                               "uninitialized-read",
                                               "division-by-zero",
                                               "signed-overflow",
                                               "undefined-behavior",
                                               "assertion",
                                               "wrong-result",
                                               "non-finite",
                                               "device-mismatch",
                                               "build-error",
                                               "unsupported",
                                               "limit"};
static_assert(kKindNames.back() == "limit");

inline constexpr Names<Level::Tactic> kLevelNames{"phase", "method", "tactic"};
inline constexpr Names<Severity::Note> kSeverityNames{"error", "warning", "note"};
inline constexpr Names<Verdict::Error> kVerdictNames{"proved", "unknown", "refuted", "error"};
inline constexpr Names<DeviceCheck::Status::Failed> kDeviceStatusNames{"matched", "mismatched",
                                                                       "skipped", "failed"};
inline constexpr Names<Timeline::Step::Action::Gap> kActionNames{
    "read", "write", "atomic", "wait", "barrier", "finish", "fault", "gap"};
inline constexpr Names<SumTree::Mark::Extra> kMarkNames{"right", "missing", "repeated", "extra"};

}  // namespace clprove::plan
