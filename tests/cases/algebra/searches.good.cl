// A minimum or maximum of positions, against loops that stop at a match in several ways.
// check: --kernel first --global 256 --local 256 --buffer in=256 --buffer out=1 --against by_break
// check: --kernel first --global 256 --local 256 --buffer in=256 --buffer out=1 --against by_return
// check: --kernel first --global 256 --local 256 --buffer in=256 --buffer out=1 --against by_test
// check: --kernel last --global 256 --local 256 --buffer in=256 --buffer out=1 --against by_overwrite
// expect: proved
#include "tree.h"

__kernel void first(__global const int* in, __global int* out, int key) {
  __local int tmp[256];
  int place = in[get_local_id(0)] == key ? get_local_id(0) : INT_MAX;
  FOLD(tmp, place, min)
  if (get_local_id(0) == 0) out[0] = place == INT_MAX ? -1 : place;
}
void by_break(__global const int* in, __global int* out, int key) {
  int i = 0;
  for (; i < 256; i++)
    if (in[i] == key) break;
  out[0] = i < 256 ? i : -1;
}
void by_return(__global const int* in, __global int* out, int key) {
  for (int i = 0; i < 256; i++) {
    if (in[i] == key) {
      out[0] = i;
      return;
    }
  }
  out[0] = -1;
}
void by_test(__global const int* in, __global int* out, int key) {
  out[0] = -1;
  for (int i = 0; i < 256; i++)
    if (out[0] < 0 && in[i] == key) out[0] = i;
}

__kernel void last(__global const int* in, __global int* out, int key) {
  __local int tmp[256];
  int place = in[get_local_id(0)] == key ? get_local_id(0) : -1;
  FOLD(tmp, place, LARGER)
  if (get_local_id(0) == 0) out[0] = place;
}
void by_overwrite(__global const int* in, __global int* out, int key) {
  out[0] = -1;
  for (int i = 0; i < 256; i++)
    if (in[i] == key) out[0] = i;
}
