#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace clprove::term {

/// Untouched memory, to be released by std::free. A large block asks for huge pages: in tables of
/// millions of terms, page faults and misses of the TLB otherwise take a third of the time.
void* allocateBlock(std::size_t bytes);

template <typename T>
struct BlockAllocator {
  using value_type = T;
  BlockAllocator() = default;
  template <typename Other>
  explicit BlockAllocator(const BlockAllocator<Other>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocateBlock(count * sizeof(T))); }
  void deallocate(T* block, std::size_t /*count*/) { std::free(block); }
  friend bool operator==(BlockAllocator, BlockAllocator) { return true; }
};

template <typename T>
using LargeVector = std::vector<T, BlockAllocator<T>>;

}  // namespace clprove::term
