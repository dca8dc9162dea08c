#include "ir/structure.hpp"

#include <algorithm>

namespace clprove::ir {

Structure::Structure(const Graph& graph)
    : predecessors_(graph.predecessors()),
      isHeader_(graph.blocks.size()),
      enclosing_(graph.blocks.size(), kNoBlock) {
  search(graph);
  // Outer loops come first, so an inner one overwrites them.
  for (const BlockId block : order_) findLoop(block);
  findDominators();
}

bool Structure::contains(BlockId header, BlockId block) const {
  while (block != kNoBlock && block != header) block = enclosing_[block];
  return block == header;
}

void Structure::search(const Graph& graph) {
  struct Visit {
    BlockId block;
    std::vector<BlockId> remaining;
    std::size_t finishedBefore;
  };
  descendants_.assign(graph.blocks.size(), 0);
  std::vector<bool> seen(graph.blocks.size());
  std::vector<Visit> path;
  const auto enter = [&](BlockId block) {
    seen[block] = true;
    path.push_back({block, successors(graph.blocks[block].terminator()), order_.size()});
  };
  for (enter(0); !path.empty();) {
    Visit& visit = path.back();
    if (visit.remaining.empty()) {
      order_.push_back(visit.block);
      descendants_[visit.block] = order_.size() - visit.finishedBefore;
      path.pop_back();
      continue;
    }
    const BlockId next = visit.remaining.back();
    visit.remaining.pop_back();
    if (!seen[next]) enter(next);
  }
  std::reverse(order_.begin(), order_.end());
  rank_.resize(graph.blocks.size());
  for (std::uint32_t rank = 0; rank < order_.size(); ++rank) rank_[order_[rank]] = rank;
}

void Structure::findLoop(BlockId header) {
  for (std::vector<BlockId> pending{header}; !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    for (const BlockId from : predecessors_[block]) {
      if (rank_[from] - rank_[header] >= descendants_[header]) continue;
      isHeader_[header] = true;
      if (from != header && std::exchange(enclosing_[from], header) != header) {
        pending.push_back(from);
      }
    }
  }
}

// The iteration of Cooper, Harvey and Kennedy.
void Structure::findDominators() {
  dominator_.assign(order_.size(), kNoBlock);
  const auto meet = [&](BlockId a, BlockId b) {
    while (a != b) {
      BlockId& later = rank_[a] > rank_[b] ? a : b;
      later = dominator_[later];
    }
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BlockId block : order_) {
      BlockId common = kNoBlock;
      for (const BlockId from : predecessors_[block]) {
        if (from != 0 && dominator_[from] == kNoBlock) continue;
        common = common == kNoBlock ? from : meet(common, from);
      }
      changed |= std::exchange(dominator_[block], common) != common;
    }
  }

  treeSize_.assign(order_.size(), 1);
  for (std::size_t rank = order_.size(); rank-- > 1;) {
    treeSize_[dominator_[order_[rank]]] += treeSize_[order_[rank]];
  }
  treeRank_.assign(order_.size(), 0);
  std::vector<std::uint32_t> placed(order_.size(), 1);
  for (std::size_t rank = 1; rank < order_.size(); ++rank) {
    const BlockId block = order_[rank];
    const BlockId parent = dominator_[block];
    treeRank_[block] = treeRank_[parent] + placed[parent];
    placed[parent] += treeSize_[block];
  }
}

}  // namespace clprove::ir
