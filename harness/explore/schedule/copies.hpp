#pragma once

#include <cstdint>
#include <vector>

#include "explore/machine/interpreter.hpp"

namespace clprove::explore {

/// A group's asynchronous copies. The data moves at once, but as the work of nobody in the group,
/// so that it races with every access until the wait.
class Copies {
 public:
  /// The AsyncCopy at which the leader stands. Gives its event.
  Value start(Launch& launch, Interpreter& interpreter, WorkItem& leader);
  void await(Context& context, const Sync& sync);
  /// Reports those that were never waited for.
  void end(Launch& launch, std::uint64_t firstItem) const;
  void describe(std::vector<std::uint64_t>& key) const;

 private:
  struct Unfinished {
    std::uint32_t event;
    std::uint32_t pc;
    term::Term condition;  ///< It was started, and not waited for.
  };
  std::uint32_t started_ = 0;
  std::vector<Unfinished> unfinished_;
};

}  // namespace clprove::explore
