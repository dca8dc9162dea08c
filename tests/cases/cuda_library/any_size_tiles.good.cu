// For every size: a tile of eight threads sums each row.
// check: --grid 'ceildiv(rows,8)' --block 64 --arg rows=1..30000 --arg cols=1..30000 --buffer x=rows*cols --buffer y=rows --kernel sums --against sums_ref
// expect: proved
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void sums(const float* x, float* y, int rows, int cols) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const int row = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
  if (row >= rows) return;
  float sum = 0;
  for (int c = tile.thread_rank(); c < cols; c += 8) sum += x[row * cols + c];
  sum = cg::reduce(tile, sum, cg::plus<float>());
  if (tile.thread_rank() == 0) y[row] = sum;
}

void sums_ref(const float* x, float* y, int rows, int cols) {
  for (int r = 0; r < rows; r++) {
    float sum = 0;
    for (int c = 0; c < cols; c++) sum += x[r * cols + c];
    y[r] = sum;
  }
}
