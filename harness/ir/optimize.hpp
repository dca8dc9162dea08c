#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "ir/function.hpp"

namespace clprove::ir {

class Graph;

/// Makes the code short and lays it out. Every fault stays: no access, possible division by zero
/// or branch on a value is removed, and an uninitialised value flows wherever it did. An operation
/// that may overflow runs only where it ran before. No float operation that rounds is folded, since
/// a claim may need its exact value.
Function optimize(Graph graph);

/// What is known about one launch.
struct Knowledge {
  std::map<Reg, std::uint64_t> parameters;  ///< Bits, by the parameter's register.
  /// The answer to a query in a dimension, if it is the same for every work-item.
  std::function<std::optional<std::uint64_t>(Query, std::uint32_t dimension)> answer;
};

/// The function, optimised again with these constants. Objects and parameters keep their indices;
/// registers, sites, loops and instructions do not.
Function specialize(const Function& function, const Knowledge& knowledge);

}  // namespace clprove::ir
