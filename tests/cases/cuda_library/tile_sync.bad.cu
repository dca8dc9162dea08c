// A tile waits only for its own threads.
// The tile is too small for the exchange.
// check: --grid 1 --block 32
// expect: data-race
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int neighbour(cg::thread_group group, int* t, int distance) {
  t[threadIdx.x] = threadIdx.x;
  group.sync();
  return t[threadIdx.x ^ distance];
}

__global__ void swap(int* out) {
  __shared__ int t[32];
  out[threadIdx.x] = neighbour(cg::tiled_partition<4>(cg::this_thread_block()), t, 4);
}
