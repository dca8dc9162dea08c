// A shuffle keeps within segments of its width.
// The last width is no power of two.
// check: --grid 1 --block 32
// expect: undefined-behavior
#include <cassert>

__global__ void segments() {
  const int l = threadIdx.x;
  assert(__shfl_sync(~0u, l, 9, 8) == l / 8 * 8 + 1);
  assert(__shfl_up_sync(~0u, l, 3, 8) == (l % 8 < 3 ? l : l - 3));
  assert(__shfl_down_sync(~0u, l, 3, 8) == (l % 8 > 4 ? l : l + 3));
  assert(__shfl_xor_sync(~0u, l, 8, 8) == (l & 8 ? l - 8 : l));
  __shfl_sync(~0u, l, 0, 12);
}
