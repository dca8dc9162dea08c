// Integer folds in which widths, bits and choices mix.
// check: --kernel argmax --global 32 --local 32 --buffer in=32 --buffer out=1 --against argmax_ref
// check: --kernel segmented_scan --global 64 --local 64 --buffer in=64 --buffer head=64 --buffer out=64 --against segmented_scan_ref
// check: --kernel deviation --global 64 --local 64 --buffer a=256 --buffer b=256 --buffer out=1 --against deviation_ref
// check: --kernel packed_sum --global 64 --local 64 --buffer a=256 --buffer out=1 --against packed_sum_ref
// check: --kernel hash --global 64 --local 64 --buffer a=64 --buffer out=1 --against hash_ref
// check: --kernel ballot --global 32 --local 32 --buffer in=32 --buffer out=1 --against ballot_ref
// check: --kernel any_negative --global 256 --local 256 --buffer in=256 --buffer out=1 --against any_negative_ref
// check: --kernel recurrence --global 32 --local 32 --buffer in=32 --buffer head=32 --buffer out=32 --against recurrence_ref
// check: --kernel count_bins --global 16 --buffer a=256 --buffer out=16 --against count_bins_ref
// expect: proved
#include "tree.h"

__kernel void argmax(__global const int* in, __global int* out) {
  __local int value[32], index[32];
  int l = get_local_id(0);
  value[l] = in[l];
  index[l] = l;
  for (int gap = 16; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < gap && (value[l + gap] > value[l] ||
                    (value[l + gap] == value[l] && index[l + gap] < index[l]))) {
      value[l] = value[l + gap];
      index[l] = index[l + gap];
    }
  }
  if (l == 0) out[0] = index[0];
}
void argmax_ref(__global const int* in, __global int* out) {
  int best = in[0];
  out[0] = 0;
  for (int i = 1; i < 32; i++)
    if (in[i] > best) best = in[i], out[0] = i;
}

__kernel void segmented_scan(__global const uint* in, __global const uint* head, __global uint* out) {
  __local uint sum[64], flag[64];
  int l = get_local_id(0);
  sum[l] = in[l];
  flag[l] = head[l] != 0;
  for (int d = 1; d < 64; d *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint left = l >= d ? sum[l - d] : 0, leftFlag = l >= d ? flag[l - d] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!flag[l]) sum[l] += left;
    flag[l] |= leftFlag;
  }
  out[l] = sum[l];
}
void segmented_scan_ref(__global const uint* in, __global const uint* head, __global uint* out) {
  uint total = 0;
  for (int i = 0; i < 64; i++) out[i] = total = head[i] ? in[i] : total + in[i];
}

__kernel void deviation(__global const uchar* a, __global const uchar* b, __global uint* out) {
  __local uint tmp[64];
  uint4 d = convert_uint4(abs_diff(vload4(get_local_id(0), a), vload4(get_local_id(0), b)));
  uint total = d.x + d.y + d.z + d.w;
  FOLD(tmp, total, PLUS)
  if (get_local_id(0) == 0) out[0] = total;
}
void deviation_ref(__global const uchar* a, __global const uchar* b, __global uint* out) {
  out[0] = 0;
  for (int i = 0; i < 256; i++) out[0] += abs(a[i] - b[i]);
}

__kernel void packed_sum(__global const uchar* a, __global ulong* out) {
  __local uint tmp[64];
  uint word = as_uint(vload4(get_local_id(0), a));
  uint total = (word & 255) + (word >> 8 & 255) + (word >> 16 & 255) + (word >> 24);
  FOLD(tmp, total, PLUS)
  if (get_local_id(0) == 0) out[0] = total;
}
void packed_sum_ref(__global const uchar* a, __global ulong* out) {
  out[0] = 0;
  for (int i = 0; i < 256; i++) out[0] += a[i];
}

__kernel void hash(__global const uchar* a, __global uint* out) {
  __local uint tmp[64];
  uint term = a[get_local_id(0)];
  for (int i = get_local_id(0); i < 63; i++) term *= 33;
  FOLD(tmp, term, PLUS)
  if (get_local_id(0) == 0) out[0] = term;
}
void hash_ref(__global const uchar* a, __global uint* out) {
  uint h = 0;
  for (int i = 0; i < 64; i++) h = (h << 5) + h + a[i];
  out[0] = h;
}

__kernel void ballot(__global const int* in, __global uint* out) {
  __local uint tmp[32];
  uint bit = (uint)(in[get_local_id(0)] > 7) << get_local_id(0);
  FOLD(tmp, bit, PLUS)
  if (get_local_id(0) == 0) out[0] = bit;
}
void ballot_ref(__global const int* in, __global uint* out) {
  out[0] = 0;
  for (int i = 0; i < 32; i++)
    if (in[i] >= 8) out[0] |= 1u << i;
}

#define EITHER(a, b) ((a) || (b))
__kernel void any_negative(__global const int* in, __global int* out) {
  __local int tmp[256];
  int found = in[get_local_id(0)] < 0;
  FOLD(tmp, found, EITHER)
  if (get_local_id(0) == 0) out[0] = found;
}
void any_negative_ref(__global const int* in, __global int* out) {
  out[0] = 0;
  for (int i = 0; i < 256; i++)
    if (in[i] < 0) out[0] = 1;
}

__kernel void recurrence(__global const uint* in, __global const uint* head, __global uint* out) {
  __local uint scale[32], shift[32];
  int l = get_local_id(0);
  scale[l] = head[l];
  shift[l] = in[l];
  for (int d = 1; d < 32; d *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint s = l >= d ? scale[l - d] : 1, t = l >= d ? shift[l - d] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    shift[l] += scale[l] * t;
    scale[l] *= s;
  }
  out[l] = shift[l];
}
void recurrence_ref(__global const uint* in, __global const uint* head, __global uint* out) {
  uint y = 0;
  for (int i = 0; i < 32; i++) out[i] = y = head[i] * y + in[i];
}

__kernel void count_bins(__global const uchar* a, __global uint* out) {
  uint low = get_global_id(0) * 16, count = 0;
  for (int i = 0; i < 256; i++) count += a[i] >= low && a[i] < low + 16;
  out[get_global_id(0)] = count;
}
void count_bins_ref(__global const uchar* a, __global uint* out) {
  for (int k = 0; k < 16; k++) out[k] = 0;
  for (int i = 0; i < 256; i++) out[a[i] / 16]++;
}
