// Float kernels whose references use another formula for the same number.
// check: --kernel layer_norm --global 256 --local 64 --buffer x=256 --buffer y=256 --against layer_norm_ref
// check: --kernel softmax --global 128 --local 64 --buffer x=100 --buffer y=100 --against softmax_ref
// check: --kernel softmax --global 128 --local 64 --buffer x=100 --buffer y=100 --against softmax_naive
// check: --kernel softmax_online --global 2 --buffer x=100 --buffer y=100 --against softmax_ref
// check: --kernel cosine --global 64 --local 64 --buffer x=64 --buffer z=64 --buffer y=1 --against cosine_ref
// check: --kernel mean_of_bytes --global 64 --local 64 --buffer b=256 --buffer y=1 --against mean_of_bytes_ref
// check: --kernel mean_of_positive --global 64 --local 64 --buffer x=64 --buffer y=1 --against mean_of_positive_ref
// expect: proved
#include "tree.h"

__kernel void layer_norm(__global const float* x, __global float* y) {
  __local float tmp[64];
  float v = x[get_global_id(0)], sum = v, squares = v * v;
  FOLD(tmp, sum, PLUS)
  FOLD(tmp, squares, PLUS)
  float mean = sum * (1.0f / 64);
  y[get_global_id(0)] = (v - mean) * rsqrt(squares / 64 - mean * mean + 1e-5f);
}
void layer_norm_ref(__global const float* x, __global float* y) {
  for (int r = 0; r < 256; r += 64) {
    float mean = 0, spread = 0;
    for (int i = 0; i < 64; i++) mean += x[r + i] / 64;
    for (int i = 0; i < 64; i++) spread += (x[r + i] - mean) * (x[r + i] - mean);
    for (int i = 0; i < 64; i++) y[r + i] = (x[r + i] - mean) / sqrt(spread / 64 + 1e-5f);
  }
}

__kernel void softmax(__global const float* x, __global float* y) {
  __local float tmp[64];
  int l = get_local_id(0), at = get_group_id(0) * 50 + l;
  float v = l < 50 ? x[at] : -INFINITY, top = v;
  FOLD(tmp, top, fmax)
  float e = exp(v - top), sum = e;
  FOLD(tmp, sum, PLUS)
  if (l < 50) y[at] = e * (1.0f / sum);
}
__kernel void softmax_online(__global const float* x, __global float* y) {
  int r = get_global_id(0) * 50;
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < 50; i++) {
    float raised = fmax(top, x[r + i]);
    sum = sum * exp(top - raised) + exp(x[r + i] - raised);
    top = raised;
  }
  for (int i = 0; i < 50; i++) y[r + i] = exp(x[r + i] - top) / sum;
}
void softmax_ref(__global const float* x, __global float* y) {
  for (int r = 0; r < 100; r += 50) {
    float top = -FLT_MAX, sum = 0;
    for (int i = 0; i < 50; i++)
      if (x[r + i] > top) top = x[r + i];
    for (int i = 0; i < 50; i++) sum += y[r + i] = exp(x[r + i] - top);
    for (int i = 0; i < 50; i++) y[r + i] /= sum;
  }
}
void softmax_naive(__global const float* x, __global float* y) {
  for (int r = 0; r < 100; r += 50) {
    float sum = 0;
    for (int i = 0; i < 50; i++) sum += exp(x[r + i]);
    for (int i = 0; i < 50; i++) y[r + i] = exp(x[r + i]) / sum;
  }
}

__kernel void cosine(__global const float* x, __global const float* z, __global float* y) {
  __local float tmp[64];
  int l = get_local_id(0);
  float xz = x[l] * z[l], xx = pow(x[l], 2.0f), zz = z[l] * z[l];
  FOLD(tmp, xz, PLUS)
  FOLD(tmp, xx, PLUS)
  FOLD(tmp, zz, PLUS)
  if (l == 0) y[0] = xz * rsqrt(xx) * rsqrt(zz);
}
void cosine_ref(__global const float* x, __global const float* z, __global float* y) {
  float xz = 0, xx = 0, zz = 0;
  for (int i = 0; i < 64; i++) {
    xz += x[i] * z[i];
    xx += x[i] * x[i];
    zz += z[i] * z[i];
  }
  y[0] = xz / (sqrt(xx) * sqrt(zz));
}

__kernel void mean_of_bytes(__global const uchar* b, __global float* y) {
  __local uint tmp[64];
  uint4 v = convert_uint4(vload4(get_local_id(0), b));
  uint sum = v.x + v.y + v.z + v.w;
  FOLD(tmp, sum, PLUS)
  if (get_local_id(0) == 0) y[0] = sum / 256.0f;
}
void mean_of_bytes_ref(__global const uchar* b, __global float* y) {
  float sum = 0;
  for (int i = 0; i < 256; i++) sum += b[i];
  y[0] = sum / 256;
}

__kernel void mean_of_positive(__global const float* x, __global float* y) {
  __local float tmp[64];
  __local int counts[64];
  float v = x[get_local_id(0)], sum = fmax(v, 0.0f);
  int count = v > 0;
  FOLD(tmp, sum, PLUS)
  FOLD(counts, count, PLUS)
  if (get_local_id(0) == 0) y[0] = count ? sum / count : 0.0f;
}
void mean_of_positive_ref(__global const float* x, __global float* y) {
  float sum = 0;
  int count = 0;
  for (int i = 0; i < 64; i++) {
    if (x[i] <= 0) continue;
    sum += x[i];
    count++;
  }
  y[0] = count > 0 ? sum / count : 0.0f;
}
