#pragma once

#include <cstdint>
#include <optional>

#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::driver {

/// What the code may do through a pointer or image parameter. An atomic update reads and writes.
struct ParameterUse {
  bool reads = false;
  bool writes = false;
  bool isPlain = false;          ///< Not only by atomics.
  bool hasGroupAtomics = false;  ///< Those are atomic to no other launch.
};

ParameterUse useOf(const ir::Function& function, std::uint32_t parameter);

/// The function with the origins of the launch's arguments added to its addresses, and a Require
/// before each access that one of their prohibitions may forbid. So each method and each replay
/// honours both. Nothing if the function would stay the same.
std::optional<ir::Function> instrument(const ir::Function& function, const plan::Launch& launch);

}  // namespace clprove::driver
