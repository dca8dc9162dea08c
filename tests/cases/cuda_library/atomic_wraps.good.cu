// atomicInc and atomicDec wrap at their limit.
// check: --grid 1 --block 1 --buffer cell=1
// expect: proved
#include <cassert>

__global__ void wrap(unsigned* cell) {
  const unsigned old = atomicInc(cell, 5);
  assert(*cell == (old >= 5 ? 0 : old + 1));
  *cell = old;
  atomicDec(cell, 5);
  assert(*cell == (old == 0 || old > 5 ? 5 : old - 1));
}
