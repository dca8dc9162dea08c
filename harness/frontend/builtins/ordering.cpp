#include "frontend/builtins/ordering.hpp"

#include <array>

namespace clprove::frontend::builtins {

// Both tables are indexed by the values of Clang's enumerators.

void forOrder(Code& code, Reg order, const std::function<void(ir::Order)>& body) {
  using enum ir::Order;
  static constexpr std::array kOrders{Relaxed, Acquire,        Acquire,
                                      Release, AcquireRelease, Sequential};
  code.forValue(order, {0, 2, 3, 4, 5}, "memory order",
                [&](unsigned value) { body(kOrders.at(value)); });
}

void forScope(Code& code, Reg scope, const std::function<void(ir::Scope)>& body) {
  using enum ir::Scope;
  static constexpr std::array kScopes{WorkItem, Group, Device, Device, SubGroup};
  code.forValue(scope, {0, 1, 2, 3, 4}, "memory scope",
                [&](unsigned value) { body(kScopes.at(value)); });
}

}  // namespace clprove::frontend::builtins
