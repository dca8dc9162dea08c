#include "device/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "device/directives.hpp"
#include "device/source.hpp"

namespace clprove::device {
namespace {

struct Option {
  std::string_view extension;
  std::string_view word;  ///< What a compiler that lacks it complains of.
  std::string_view name;
};

constexpr std::array kOptions{
    Option{"cl_khr_fp64", "double", "doubles"},
    Option{"cl_khr_fp16", "half", "half-precision arithmetic"},
    Option{"cl_khr_subgroups", "sub_group", "sub-groups"},
    Option{"cl_khr_int64_base_atomics", "atom_", "64-bit atomics"},
    Option{"cl_khr_int64_extended_atomics", "atom_", "64-bit atomics"},
};

/// What OpenCL C 2.0 brought and 3.0 made optional again.
constexpr std::array<std::string_view, 9> kLaterWords{"work_group_",  "atomic_", "memory_order",
                                                      "memory_scope", "generic", "to_global",
                                                      "to_local",     "CL2.0",   "address space"};

bool has(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
}

}  // namespace

std::optional<std::string> explainBuildFailure(const Features& device,
                                               const RunFile::Source& source,
                                               std::string_view log) {
  if (auto reason = plantedError(log)) return reason;
  for (const Option& option : kOptions)
    if (!has(device.extensions, option.extension) &&
        (has(log, option.word) || has(log, option.extension)))
      return fmt::format("the device lacks {}", option.name);
  if (!has(source.options, "-cl-std=CL1.") && !has(device.version, "OpenCL C 2.") &&
      std::any_of(kLaterWords.begin(), kLaterWords.end(),
                  [&](std::string_view word) { return has(log, word); }))
    return "the device lacks a feature of OpenCL C 2.0 that the kernel uses";
  return std::nullopt;
}

bool usesSubGroups(std::string_view text) {
  if (!has(text, "sub_group")) return false;
  const auto lines = logicalLines(text);
  return std::any_of(lines.begin(), lines.end(), [](const LogicalLine& line) {
    return line.directive != "line" && line.directive != "error" && has(line.code, "sub_group");
  });
}

}  // namespace clprove::device
