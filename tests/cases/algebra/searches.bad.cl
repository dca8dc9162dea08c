// In the signed order, the -1 of a work-item with no match wins every minimum.
// check: --kernel first --global 256 --local 256 --buffer in=256 --buffer out=1 --against first_ref
// expect: wrong-result
#include "tree.h"

__kernel void first(__global const int* in, __global int* out, int key) {
  __local int tmp[256];
  int place = in[get_local_id(0)] == key ? get_local_id(0) : -1;
  FOLD(tmp, place, min)
  if (get_local_id(0) == 0) out[0] = place;
}
void first_ref(__global const int* in, __global int* out, int key) {
  int i = 0;
  while (i < 256 && in[i] != key) i++;
  out[0] = i < 256 ? i : -1;
}
