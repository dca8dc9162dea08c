// Cooperative groups: the block, its tiles of up to a warp, and the grid's sizes.
#pragma once

#include <type_traits>

namespace cooperative_groups {

namespace __detail {

__CLPROVE_DEVICE unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__CLPROVE_DEVICE unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
__CLPROVE_DEVICE unsigned lane() { return __clprove_get_sub_group_local_id(); }
__CLPROVE_DEVICE unsigned lanesBelow(unsigned count) { return (1ULL << count) - 1; }
__CLPROVE_DEVICE unsigned tileMask(unsigned size) {
  return __clprove_choose(size == 32, ~0U, lanesBelow(size) << lane() / size * size);
}

template <class T, class = void>
constexpr bool isShuffled = false;
template <class T>
constexpr bool isShuffled<
    T,
    std::enable_if_t<std::is_same_v<T, decltype(__clprove_warp_shuffle(0U, 0U, T(), 0U, 0U, 0))>>> =
    true;

/// Any other type goes piece by piece.
template <class T>
__CLPROVE_DEVICE T shuffle(unsigned mask, unsigned tile, T value, unsigned lane, unsigned width,
                           int mode) {
  if constexpr (isShuffled<T>) {
    return __clprove_warp_shuffle(mask, tile, value, lane, width, mode);
  } else {
    using Piece = std::conditional_t<alignof(T) >= 4, unsigned, unsigned char>;
    Piece* pieces = reinterpret_cast<Piece*>(&value);
    for (unsigned at = 0; at < sizeof(T) / sizeof(Piece); ++at)
      pieces[at] = __clprove_warp_shuffle(mask, tile, unsigned(pieces[at]), lane, width, mode);
    return value;
  }
}

}  // namespace __detail

/// The block, a tile of it, or some lanes of a warp.
class thread_group {
 public:
  __CLPROVE_DEVICE thread_group(unsigned mask, unsigned rank, unsigned size)
      : mask_(mask), rank_(rank), size_(size) {}

  __CLPROVE_DEVICE void sync() const { mask_ == 0 ? __syncthreads() : __syncwarp(mask_); }
  __CLPROVE_DEVICE unsigned long long thread_rank() const { return rank_; }
  __CLPROVE_DEVICE unsigned long long size() const { return size_; }
  __CLPROVE_DEVICE unsigned long long num_threads() const { return size_; }
  __CLPROVE_DEVICE unsigned __mask() const { return mask_; }

 private:
  unsigned mask_;  ///< 0 for the block.
  unsigned rank_;
  unsigned size_;
};

struct thread_block {
  static __CLPROVE_DEVICE void sync() { __syncthreads(); }
  static __CLPROVE_DEVICE unsigned thread_rank() { return __detail::rankInBlock(); }
  static __CLPROVE_DEVICE unsigned size() { return __detail::blockSize(); }
  static __CLPROVE_DEVICE unsigned num_threads() { return size(); }
  static __CLPROVE_DEVICE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  static __CLPROVE_DEVICE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  static __CLPROVE_DEVICE dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  static __CLPROVE_DEVICE dim3 group_dim() { return dim_threads(); }
  __CLPROVE_DEVICE operator thread_group() const { return {0, thread_rank(), size()}; }
};

template <unsigned MostThreads = 1024>
struct block_tile_memory {};

__CLPROVE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MostThreads>
__CLPROVE_DEVICE thread_block this_thread_block(block_tile_memory<MostThreads>&) {
  return {};
}

struct grid_group {
  using Count = unsigned long long;
  static __CLPROVE_DEVICE void sync() { __CLPROVE_UNSUPPORTED("'sync' of the whole grid"); }
  static __CLPROVE_DEVICE bool is_valid() { return __clprove_arbitrary() & 1; }
  static __CLPROVE_DEVICE Count block_rank() {
    return (Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __CLPROVE_DEVICE Count num_blocks() { return Count(gridDim.x) * gridDim.y * gridDim.z; }
  static __CLPROVE_DEVICE Count thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __CLPROVE_DEVICE Count size() { return num_blocks() * thread_block::size(); }
  static __CLPROVE_DEVICE Count num_threads() { return size(); }
  static __CLPROVE_DEVICE dim3 block_index() { return thread_block::group_index(); }
  static __CLPROVE_DEVICE dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  static __CLPROVE_DEVICE dim3 group_dim() { return dim_blocks(); }
};
__CLPROVE_DEVICE grid_group this_grid() { return {}; }

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> {
  static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

 public:
  __CLPROVE_DEVICE thread_block_tile(unsigned rank, unsigned count) : rank_(rank), count_(count) {}

  static __CLPROVE_DEVICE constexpr unsigned size() { return Size; }
  static __CLPROVE_DEVICE constexpr unsigned num_threads() { return Size; }
  static __CLPROVE_DEVICE unsigned thread_rank() { return __detail::rankInBlock() % Size; }
  __CLPROVE_DEVICE unsigned meta_group_rank() const { return rank_; }
  __CLPROVE_DEVICE unsigned meta_group_size() const { return count_; }
  __CLPROVE_DEVICE operator thread_group() const { return {__mask(), thread_rank(), Size}; }

  static __CLPROVE_DEVICE void sync() { __clprove_warp_barrier(__mask(), __tile); }
#define __CLPROVE_TILE_SHUFFLE(name, mode)                                 \
  template <class T>                                                       \
  static __CLPROVE_DEVICE T name(T value, unsigned lane) {                 \
    return __detail::shuffle(__mask(), __tile, value, lane, __tile, mode); \
  }
  __CLPROVE_TILE_SHUFFLE(shfl, __clprove_from)
  __CLPROVE_TILE_SHUFFLE(shfl_up, __clprove_up)
  __CLPROVE_TILE_SHUFFLE(shfl_down, __clprove_down)
#undef __CLPROVE_TILE_SHUFFLE
  template <class T>
  static __CLPROVE_DEVICE T shfl_xor(T value, unsigned lanes) {
    __CLPROVE_REQUIRE(lanes % 32 < __tile, "shfl_xor with a lane outside the tile");
    return __detail::shuffle(__mask(), __tile, value, lanes, __tile, __clprove_across);
  }
  static __CLPROVE_DEVICE int all(int predicate) {
    return __clprove_outcome(__clprove_warp_vote(__mask(), __tile, predicate, __clprove_and));
  }
  static __CLPROVE_DEVICE int any(int predicate) {
    return __clprove_outcome(__clprove_warp_vote(__mask(), __tile, predicate, __clprove_or));
  }
  static __CLPROVE_DEVICE unsigned ballot(int predicate) {
    return __clprove_warp_ballot(__mask(), __tile, predicate) >> firstLane();
  }
  template <class T>
  static __CLPROVE_DEVICE unsigned match_any(T value) {
    return __match_any_sync(__mask(), value) >> firstLane();
  }
  template <class T>
  static __CLPROVE_DEVICE unsigned match_all(T value, int& all) {
    return __match_all_sync(__mask(), value, &all) >> firstLane();
  }

  static constexpr unsigned __tile = Size < 32 ? Size : 32;
  static __CLPROVE_DEVICE unsigned __mask() {
    if constexpr (Size > 32) __CLPROVE_UNSUPPORTED("a tile of more than one warp");
    return Size >= 32 ? ~0U : __detail::tileMask(__tile);
  }

 private:
  static __CLPROVE_DEVICE unsigned firstLane() { return __detail::lane() / __tile * __tile; }

  unsigned rank_;
  unsigned count_;
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size, class Parent>
__CLPROVE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {unsigned(parent.thread_rank() / Size), unsigned((parent.size() + Size - 1) / Size)};
}
__CLPROVE_DEVICE thread_block_tile<1> this_thread() {
  return {__detail::rankInBlock(), __detail::blockSize()};
}

/// Some lanes of a warp, ranked in their order.
class coalesced_group {
 public:
  __CLPROVE_DEVICE explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned count = 1)
      : mask_(mask), rank_(rank), count_(count) {}

  __CLPROVE_DEVICE unsigned size() const { return __popc(mask_); }
  __CLPROVE_DEVICE unsigned num_threads() const { return size(); }
  __CLPROVE_DEVICE unsigned thread_rank() const {
    return __popc(mask_ & __detail::lanesBelow(__detail::lane()));
  }
  __CLPROVE_DEVICE unsigned meta_group_rank() const { return rank_; }
  __CLPROVE_DEVICE unsigned meta_group_size() const { return count_; }
  __CLPROVE_DEVICE operator thread_group() const { return {mask_, thread_rank(), size()}; }

  __CLPROVE_DEVICE void sync() const { __syncwarp(mask_); }
  template <class T>
  __CLPROVE_DEVICE T shfl(T value, unsigned rank) const {
    __CLPROVE_REQUIRE(rank < size(), "shfl from a rank outside the group");
    return __detail::shuffle(mask_, 0, value, laneOf(rank), 32, __clprove_from);
  }
  template <class T>
  __CLPROVE_DEVICE T shfl_up(T value, unsigned delta) const {
    const unsigned own = thread_rank();
    return shfl(value, __clprove_choose(delta <= own, own - delta, own));
  }
  template <class T>
  __CLPROVE_DEVICE T shfl_down(T value, unsigned delta) const {
    const unsigned own = thread_rank();
    return shfl(value, __clprove_choose(delta < size() - own, own + delta, own));
  }
  __CLPROVE_DEVICE int all(int predicate) const { return __all_sync(mask_, predicate); }
  __CLPROVE_DEVICE int any(int predicate) const { return __any_sync(mask_, predicate); }
  __CLPROVE_DEVICE unsigned ballot(int predicate) const {
    return byRank(__ballot_sync(mask_, predicate));
  }
  template <class T>
  __CLPROVE_DEVICE unsigned match_any(T value) const {
    return byRank(__match_any_sync(mask_, value));
  }
  template <class T>
  __CLPROVE_DEVICE unsigned match_all(T value, int& all) const {
    return byRank(__match_all_sync(mask_, value, &all));
  }

  static constexpr unsigned __tile = 0;
  __CLPROVE_DEVICE unsigned __mask() const { return mask_; }

 private:
  __CLPROVE_DEVICE unsigned laneOf(unsigned rank) const {
    unsigned rest = mask_;
    for (unsigned at = 0; at < 31; ++at)
      rest = __clprove_choose(at < rank, rest & (rest - 1), rest);
    return __clprove_ctz(rest);
  }
  __CLPROVE_DEVICE unsigned byRank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned lane = 0; lane < 32; ++lane)
      ranks |= ((lanes & mask_) >> lane & 1) << __popc(mask_ & __detail::lanesBelow(lane));
    return ranks;
  }

  unsigned mask_;
  unsigned rank_;
  unsigned count_;
};

__CLPROVE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group>
__CLPROVE_DEVICE coalesced_group binary_partition(const Group& parent, bool predicate) {
  const unsigned those = __ballot_sync(parent.__mask(), predicate);
  const unsigned others = parent.__mask() & ~those;
  return coalesced_group(__clprove_choose(predicate, those, others),
                         unsigned(__clprove_arbitrary()), unsigned(__clprove_arbitrary()));
}
template <class Group, class Label>
__CLPROVE_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__mask(), label), unsigned(__clprove_arbitrary()),
                         unsigned(__clprove_arbitrary()));
}

__CLPROVE_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  __CLPROVE_REQUIRE((__popc(size) == 1) & (size <= 32),
                    "tiled_partition with a size that is not a power of two up to 32");
  if (parent.__mask() != 0 && (__detail::tileMask(size) & ~parent.__mask()) != 0)
    __CLPROVE_UNSUPPORTED("'tiled_partition' of lanes that are not a tile");
  const unsigned rank = __detail::lane() % size;
  return {__detail::tileMask(size), rank,
          min(size, __clprove_get_sub_group_size() - (__detail::lane() - rank))};
}

template <class Group>
__CLPROVE_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
__CLPROVE_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__CLPROVE_DEVICE auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__CLPROVE_DEVICE auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups
