#include "support/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace clprove {

// glibc takes this advice only from the environment. So the heap is stretched once, by a block that
// is never touched, and keeps the advice when the block is freed.
void useHugePagesForHeap() {
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  constexpr std::size_t kMostBytes = std::size_t{8} << 30;
  constexpr int kDefaultMappings = 65536;
  const std::size_t bytes =
      std::min<std::size_t>(kMostBytes, ::sysconf(_SC_PHYS_PAGES) / 4 * ::sysconf(_SC_PAGESIZE));
  // A small check stays within this many bytes, and is spared the clearing of a huge page.
  const std::size_t head = 2 * kHugePage;
  if (bytes <= 2 * head) return;
  ::mallopt(M_TRIM_THRESHOLD, -1);
  ::mallopt(M_MMAP_THRESHOLD, 2 * kHugePage);
  ::mallopt(M_MMAP_MAX, 0);
  if (auto* block = static_cast<char*>(std::malloc(bytes))) {
    char* start = block + head - reinterpret_cast<std::uintptr_t>(block) % kHugePage;
    ::madvise(start, (bytes - head) / kHugePage * kHugePage, MADV_HUGEPAGE);
    std::free(block);
  }
  ::mallopt(M_MMAP_MAX, kDefaultMappings);
#endif
}

}  // namespace clprove
