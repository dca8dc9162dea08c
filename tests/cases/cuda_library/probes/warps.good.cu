// Shuffles, votes, matches and reductions, with whole and partial masks.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

template <class Group>
__device__ void ofGroup(const Group& group, unsigned a, Results<unsigned long long>& put) {
  put(group.thread_rank(), group.size(), group.shfl(a, 2), group.shfl_up(a, 1),
      group.shfl_down(a, 3), group.any(a & 1), group.all(a & 7), group.ballot(a & 2),
      group.match_any(a & 3));
  put(cg::reduce(group, a, cg::plus<unsigned>()), cg::reduce(group, int(a), cg::less<int>()),
      cg::reduce(group, a, cg::greater<unsigned>()), cg::reduce(group, a, cg::bit_xor<unsigned>()),
      cg::reduce(group, a, [](unsigned x, unsigned y) { return x * y; }));
  put(cg::inclusive_scan(group, a), cg::exclusive_scan(group, a),
      cg::inclusive_scan(group, a, cg::greater<unsigned>()));
}

__global__ void warps(const unsigned long long* in, unsigned long long* out) {
  const unsigned long long x = operand(in, 1);
  const unsigned a = x, lane = threadIdx.x % 32, all = ~0U;
  Results<unsigned long long> put(out);
  for (int width = 2; width <= 32; width *= 4) {
    put(__shfl_sync(all, a, 37, width), __shfl_sync(all, x, lane * 5 - 9, width),
        __shfl_up_sync(all, a, 1, width), __shfl_up_sync(all, a, 35, width),
        __shfl_down_sync(all, x, 5, width), __shfl_down_sync(all, a, lane % 3, width),
        __shfl_xor_sync(all, a, 1, width), __shfl_xor_sync(all, a, 9, width));
  }
  for (int round = 0; round < 2; ++round) {
    const unsigned mask = round == 0 ? all : 0x49249249U << lane % 3;
    int isSame;
    put(__ballot_sync(mask, a & 1), __all_sync(mask, a != 2), __any_sync(mask, a == 2),
        __uni_sync(mask, a == 2), __match_any_sync(mask, x & 3),
        __match_all_sync(mask, lane % 3, &isSame));
    put(isSame, __reduce_add_sync(mask, a), __reduce_min_sync(mask, a),
        __reduce_max_sync(mask, int(a)), __reduce_and_sync(mask, a | 0xff),
        __reduce_or_sync(mask, a), __reduce_xor_sync(mask, a));
  }
  put(__syncthreads_count(a & 1), __syncthreads_and(a != 2) != 0, __syncthreads_or(a == 2) != 0);
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto tile = cg::tiled_partition<8>(warp);
  put(tile.meta_group_rank(), tile.meta_group_size(), tile.shfl_xor(a, 5));
  ofGroup(warp, a, put);
  ofGroup(tile, a, put);
  ofGroup(cg::binary_partition(warp, lane % 3 == 0), a, put);
  // Those that have exited take no part.
  if (lane >= 20) return;
  put(__ballot_sync(all, a & 1), __all_sync(all, lane < 20), __syncthreads_count(1));
}
