#pragma once

#include <cstdint>

/// A short cut is a branch that the source does not have, and that only saves work:
///
///     r = a; if (!c) r = c ? a : costly;
///
/// To branch on an uninitialised value is a fault, and to choose by one is not. So where `c` may
/// be uninitialised ir::optimize always takes the long way; elsewhere it drops the choice. These
/// values of `aux` mark the Branch and the Ite until then.
namespace clprove::ir {

inline constexpr std::uint8_t kTargetIsLongWay = 1;
inline constexpr std::uint8_t kOtherwiseIsLongWay = 2;
inline constexpr std::uint8_t kChoiceOfLongWay = 3;

}  // namespace clprove::ir
