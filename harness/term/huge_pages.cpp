#include "term/huge_pages.hpp"

#include <sys/mman.h>

#include <new>

namespace clprove::term {

void* allocateBlock(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t rounded = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* block = bytes < kHugePage ? std::malloc(bytes) : std::aligned_alloc(kHugePage, rounded);
  if (block == nullptr) throw std::bad_alloc();
  // Only advice: where it is refused, ordinary pages do.
  if (bytes >= kHugePage) madvise(block, rounded, MADV_HUGEPAGE);
  return block;
}

}  // namespace clprove::term
