// __activemask need not hold any lane but the caller.
// check: --grid 1 --block 32
// expect: proved
#include <cassert>

__global__ void active() {
  const unsigned mask = __activemask();
  assert(mask >> threadIdx.x & 1);
}
