// Reductions and scans over a length that is not known.
// check: --kernel sum --global 64 --local 64 --buffer in=1000 --buffer out=1 --arg n=0..1000 --against sum_ref
// check: --kernel largest --global 64 --local 64 --buffer in=300 --buffer out=1 --arg n=1..300 --against largest_ref
// check: --kernel smallest --global 128 --local 128 --buffer x=128 --buffer y=1 --arg n=1..128 --against smallest_ref
// check: --kernel scan --global 128 --local 128 --buffer in=128 --buffer out=128 --arg n=0..128 --against scan_ref
// check: --kernel segments --global 4 --buffer in=32 --buffer ends=5 --arg ends=0..32 --buffer out=4 --against segments_ref
// expect: proved
#include "tree.h"

__kernel void sum(__global const uint* in, __global uint* out, uint n) {
  __local uint tmp[64];
  uint total = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) total += in[i];
  FOLD(tmp, total, PLUS)
  if (get_local_id(0) == 0) out[0] = total;
}
void sum_ref(__global const uint* in, __global uint* out, uint n) {
  out[0] = 0;
  for (uint i = 0; i < n; i++) out[0] += in[i];
}

__kernel void largest(__global const int* in, __global int* out, int n) {
  __local int tmp[64];
  int best = INT_MIN;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) best = max(best, in[i]);
  FOLD(tmp, best, LARGER)
  if (get_local_id(0) == 0) out[0] = best;
}
void largest_ref(__global const int* in, __global int* out, int n) {
  int best = in[0];
  for (int i = 1; i < n; i++)
    if (in[i] > best) best = in[i];
  out[0] = best;
}

__kernel void smallest(__global const float* x, __global float* y, int n) {
  __local float tmp[128];
  int l = get_local_id(0);
  if (l < n) tmp[l] = x[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = 64; gap > 0; gap /= 2) {
    if (l < gap && l + gap < n) tmp[l] = min(tmp[l], tmp[l + gap]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0) y[0] = tmp[0];
}
void smallest_ref(__global const float* x, __global float* y, int n) {
  float best = INFINITY;
  for (int i = 0; i < n; i++) best = x[i] < best ? x[i] : best;
  y[0] = best;
}

__kernel void scan(__global const uint* in, __global uint* out, int n) {
  __local uint tmp[128];
  int l = get_local_id(0);
  tmp[l] = l < n ? in[l] : 0;
  for (int d = 1; d < 128; d *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint left = l >= d ? tmp[l - d] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tmp[l] += left;
  }
  if (l < n) out[l] = tmp[l];
}
void scan_ref(__global const uint* in, __global uint* out, int n) {
  uint total = 0;
  for (int i = 0; i < n; i++) out[i] = total += in[i];
}

__kernel void segments(__global const uint* in, __global const int* ends, __global uint* out) {
  int s = get_global_id(0);
  uint total = 0;
  for (int i = ends[s]; i < ends[s + 1]; i++) total += in[i];
  out[s] = total;
}
void segments_ref(__global const uint* in, __global const int* ends, __global uint* out) {
  for (int s = 0; s < 4; s++) {
    out[s] = 0;
    for (int i = ends[s]; i < ends[s + 1]; i++) out[s] += in[i];
  }
}
