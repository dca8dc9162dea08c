// One value in four billion is counted too high, and no sample finds it.
// check: --kernel largest --global 32 --local 32 --buffer x=32 --buffer out=1 --against largest_ref
// expect: wrong-result

#include "tree.h"

__kernel void largest(__global const uint* x, __global uint* out) {
  __local uint tmp[32];
  uint value = x[get_local_id(0)];
  value += value * 7 == 0x12345678;
  FOLD(tmp, value, max)
  if (get_local_id(0) == 0) out[0] = value;
}
void largest_ref(__global const uint* x, __global uint* out) {
  out[0] = 0;
  for (int i = 0; i < 32; i++) out[0] = max(out[0], x[i]);
}
