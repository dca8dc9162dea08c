#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include "ir/function.hpp"

namespace clprove::explore {

struct Influence {
  std::vector<bool> results;                              ///< By instruction.
  std::vector<bool> atEntry;                              ///< By register.
  std::map<std::uint32_t, std::vector<ir::Reg>> atLoops;  ///< By the target of each backward jump.
};

using SinkTest =
    const std::function<bool(const ir::Instruction& instruction, std::size_t operand)>&;

/// Which values can flow into an operand that `isSink` picks: through registers by the flow of
/// control, and through memory by object.
Influence traceInfluence(const ir::Function& function, SinkTest isSink);

}  // namespace clprove::explore
