// Tiles reduce and scan among their own threads.
// The scan includes the thread itself.
// check: --grid 1 --block 32 --buffer v=32 --buffer out=32 --kernel rest --against rest_ref
// expect: wrong-result
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void rest(const unsigned* v, unsigned* out) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const unsigned own = v[tile.meta_group_rank() * 8 + tile.thread_rank()];
  out[threadIdx.x] = cg::reduce(tile, own, cg::plus<unsigned>()) - cg::inclusive_scan(tile, own);
}

void rest_ref(const unsigned* v, unsigned* out) {
  for (int i = 0; i < 32; i++) {
    out[i] = 0;
    for (int j = i; j < i / 8 * 8 + 8; j++) out[i] += v[j];
  }
}
