// One side applies a monotone function to each element, and the other to the winner alone.
// check: --kernel peak --global 256 --local 256 --buffer in=256 --buffer out=1 --against peak_ref
// check: --kernel nearest --global 256 --local 256 --buffer in=256 --buffer out=1 --against nearest_ref
// check: --kernel brightest --global 256 --local 256 --buffer in=256 --buffer out=1 --against brightest_ref
// check: --kernel amplitude --global 256 --local 256 --buffer in=256 --buffer out=1 --against amplitude_ref
// expect: proved
#include "tree.h"

__kernel void peak(__global const short* in, __global int* out) {
  __local int tmp[256];
  int level = in[get_local_id(0)];
  if (level < 0) level = -level;
  FOLD(tmp, level, max)
  if (get_local_id(0) == 0) out[0] = level;
}
void peak_ref(__global const short* in, __global int* out) {
  out[0] = 0;
  for (int i = 0; i < 256; i++) out[0] = max(out[0], (int)abs(in[i]));
}

__kernel void nearest(__global const float2* in, __global float* out, float2 to) {
  __local float tmp[256];
  float2 gap = in[get_local_id(0)] - to;
  float square = dot(gap, gap);
  FOLD(tmp, square, fmin)
  if (get_local_id(0) == 0) out[0] = sqrt(square);
}
void nearest_ref(__global const float2* in, __global float* out, float2 to) {
  out[0] = INFINITY;
  for (int i = 0; i < 256; i++) out[0] = fmin(out[0], distance(in[i], to));
}

__kernel void brightest(__global const uchar* in, __global float* out, float black) {
  __local float tmp[256];
  float level = in[get_local_id(0)] / 255.0f - black;
  FOLD(tmp, level, LARGER)
  if (get_local_id(0) == 0) out[0] = level;
}
void brightest_ref(__global const uchar* in, __global float* out, float black) {
  uchar most = 0;
  for (int i = 0; i < 256; i++) most = max(most, in[i]);
  out[0] = most / 255.0f - black;
}

__kernel void amplitude(__global const float* in, __global float* out) {
  __local float tmp[256];
  float level = fabs(in[get_local_id(0)]);
  FOLD(tmp, level, fmax)
  if (get_local_id(0) == 0) out[0] = level;
}
void amplitude_ref(__global const float* in, __global float* out) {
  out[0] = 0;
  for (int i = 0; i < 256; i++) out[0] = fmax(fmax(out[0], in[i]), -in[i]);
}
