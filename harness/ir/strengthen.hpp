#pragma once

#include <compare>
#include <map>

#include "ir/function.hpp"

namespace clprove::ir {

/// What an atomic or a fence is changed to. A relaxed fence is none.
struct Strength {
  Order order = Order::Relaxed;
  Scope scope = Scope::Device;
  Order fenceBefore = Order::Relaxed;  ///< For both address spaces, and the whole device.
  Order fenceAfter = Order::Relaxed;
  bool neverFails = false;  ///< A weak compare-exchange becomes a strong one.
  friend bool operator==(const Strength&, const Strength&) = default;
};

/// The function with the atomics and fences at these places changed.
Function strengthened(Function function, const std::map<SourceLocation, Strength>& changes);

}  // namespace clprove::ir
