#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "ir/function.hpp"

namespace clprove::ir {

/// Which registers may still be read. The function must outlive this.
class Liveness {
 public:
  explicit Liveness(const Function& function);
  ~Liveness();
  /// The non-constant registers live just before an instruction, ascending. Remembered.
  const std::vector<Reg>& before(std::uint32_t instruction);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::ir
