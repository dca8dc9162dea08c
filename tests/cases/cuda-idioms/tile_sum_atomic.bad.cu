// The first lane of each tile adds to the total.
// Only the first thread of the block does.
// check: --grid 64 --block 256 --arg n=1..10000000 --buffer out=1 --against ref
// expect: wrong-result
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void k(const double* a, const double* b, double* out, int n) {
  cg::grid_group grid = cg::this_grid();
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  double s = 0;
  for (int i = grid.thread_rank(); i < n; i += grid.size()) s += a[i] * b[i];
  s = cg::reduce(tile, s, cg::plus<double>());
  if (threadIdx.x == 0) atomicAdd(out, s);
}
void ref(const double* a, const double* b, double* out, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) s += a[i] * b[i];
  out[0] += s;
}
