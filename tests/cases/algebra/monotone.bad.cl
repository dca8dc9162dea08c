// An offset is not monotone where it wraps.
// check: --kernel ceiling --global 256 --local 256 --buffer in=256 --buffer out=1 --against ceiling_ref
// expect: wrong-result
#include "tree.h"

__kernel void ceiling(__global const uint* in, __global uint* out) {
  __local uint tmp[256];
  uint end = in[get_local_id(0)] + 1;
  FOLD(tmp, end, max)
  if (get_local_id(0) == 0) out[0] = end;
}
void ceiling_ref(__global const uint* in, __global uint* out) {
  uint most = 0;
  for (int i = 0; i < 256; i++) most = max(most, in[i]);
  out[0] = most + 1;
}
