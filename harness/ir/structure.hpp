#pragma once

#include <cstdint>
#include <vector>

#include "ir/graph.hpp"

namespace clprove::ir {

/// The order, loops and dominators of a graph whose blocks are all reachable.
///
/// A loop is named by its header, the target of a retreating edge of a depth-first search. Loops
/// nest even where the flow is irreducible; then some edges enter a loop below its header.
class Structure {
 public:
  explicit Structure(const Graph& graph);

  /// Reverse postorder, with the taken side of a branch first.
  [[nodiscard]] const std::vector<BlockId>& order() const { return order_; }
  [[nodiscard]] const std::vector<BlockId>& predecessors(BlockId block) const {
    return predecessors_[block];
  }
  [[nodiscard]] bool isBackEdge(BlockId from, BlockId to) const { return rank_[to] <= rank_[from]; }

  [[nodiscard]] bool isHeader(BlockId block) const { return isHeader_[block]; }
  /// The innermost loop around a block, other than the one that it heads; or kNoBlock.
  [[nodiscard]] BlockId enclosingLoop(BlockId block) const { return enclosing_[block]; }
  [[nodiscard]] bool contains(BlockId header, BlockId block) const;

  /// kNoBlock for the entry.
  [[nodiscard]] BlockId immediateDominator(BlockId block) const { return dominator_[block]; }
  [[nodiscard]] bool dominates(BlockId above, BlockId below) const {
    return treeRank_[below] - treeRank_[above] < treeSize_[above];
  }

 private:
  void search(const Graph& graph);
  void findLoop(BlockId header);
  void findDominators();

  std::vector<std::vector<BlockId>> predecessors_;
  std::vector<BlockId> order_;
  std::vector<std::uint32_t> rank_;         ///< Position in `order_`.
  std::vector<std::uint32_t> descendants_;  ///< They follow the block in `order_`, itself included.
  std::vector<bool> isHeader_;
  std::vector<BlockId> enclosing_;
  std::vector<BlockId> dominator_;
  std::vector<std::uint32_t> treeRank_;  ///< Position in a preorder of the dominator tree.
  std::vector<std::uint32_t> treeSize_;
};

}  // namespace clprove::ir
