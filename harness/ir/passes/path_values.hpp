#pragma once

#include <unordered_map>

#include "ir/graph.hpp"

namespace clprove::ir {

/// The constants that one path through a graph has assigned.
class PathValues {
 public:
  explicit PathValues(Graph& graph) : graph_(graph) {}

  /// Both return whether the register that is written now holds a constant.
  bool assign(Reg to, Reg from);
  bool step(const Instruction& instruction);

  /// Where a terminator goes on this path, or kNoBlock.
  [[nodiscard]] BlockId follow(const Instruction& terminator) const;
  [[nodiscard]] bool isEmpty() const { return constants_.empty(); }

 private:
  [[nodiscard]] Reg lookUp(Reg reg) const;

  Graph& graph_;
  std::unordered_map<Reg, Reg> constants_;
};

}  // namespace clprove::ir
