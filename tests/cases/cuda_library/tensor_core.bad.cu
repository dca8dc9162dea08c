// Tensor cores are unsupported only where they are used.
// Here they are.
// check: --grid 1 --block 32 --arg uses=1
// expect: unknown+unsupported
#include <mma.h>

__global__ void clear(float* out, int uses) {
  using namespace nvcuda;
  if (!uses) return;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}
