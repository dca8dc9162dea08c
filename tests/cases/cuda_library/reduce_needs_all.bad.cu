// No thread of a tile may exit before its reduction.
// Those past the end do.
// check: --grid 1 --block 32 --arg n=1..32 --buffer v=32 --buffer out=1
// expect: barrier-divergence
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void total(const int* v, int* out, int n) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (threadIdx.x >= n) return;
  const int sum = cg::reduce(warp, threadIdx.x < n ? v[threadIdx.x] : 0, cg::plus<int>());
  if (threadIdx.x == 0) *out = sum;
}
