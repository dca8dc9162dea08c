#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "ir/function.hpp"
#include "plan/plan.hpp"
#include "support/program.hpp"

namespace clprove::driver {

inline constexpr std::uint64_t kMaxWorkItems = std::uint64_t{1} << 40;
inline constexpr std::uint64_t kMaxGroupSize = std::uint64_t{1} << 16;

/// `geometry`, with the local size that the kernel requires if it has none. Throws an Error for a
/// launch that a runtime would refuse, or that is past the limits above.
plan::Geometry checkedGeometry(plan::Geometry geometry, const ir::Function& kernel);

/// A geometry, with what is open of it.
struct Placement {
  plan::Geometry geometry;
  std::optional<plan::OpenExtent> open;
  term::Term isValid = term::kTrue;
};

/// Sides that may follow the scalars, as signed terms of 64 bits. The placement is valid where each
/// is from 1 to `longest`, and their product at most `largest`.
Placement openPlacement(std::span<const term::Term> sides, term::Store& store,
                        std::uint64_t longest = kMaxWorkItems,
                        std::uint64_t largest = kMaxWorkItems);

/// Like `checkedGeometry`. Of open sizes, those that a runtime would refuse are not valid.
Placement checkedPlacement(Placement placement, const ir::Function& kernel, term::Store& store);

/// "64" or "16x16".
std::string formatExtent(const plan::Extent& extent, unsigned dimensions);

/// The launch as an assumption of a result.
std::string describeLaunch(const plan::Geometry& geometry, const std::string& global = {});

}  // namespace clprove::driver
