// __activemask need not hold any lane but the caller.
// It takes the warp to be together.
// check: --grid 1 --block 32
// expect: assertion
#include <cassert>

__global__ void active() {
  const unsigned mask = __activemask();
  assert(mask == ~0u);
}
