// Lanes may meet at different calls of the same kind.
// check: --grid 1 --block 32
// expect: proved
#include <cassert>

__global__ void arms() {
  const int l = threadIdx.x;
  int got;
  if (l < 16) {
    got = __shfl_xor_sync(~0u, l + 100, 16);
  } else {
    got = __shfl_xor_sync(~0u, l + 200, 16);
  }
  assert(got == (l < 16 ? l + 216 : l + 84));
}
