// Groups that synchronise through atomics. bench.sh gives the launches.
#include "../../kernels/last_group_sum.cl"
#include "../../kernels/lookback_scan.cl"

void last_group_sum_ref(__global const float* in, int n, __global float* total) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += in[i];
  *total = sum;
}

void lookback_scan_ref(__global uint* data, int n) {
  for (int i = 1; i < n; i++) data[i] += data[i - 1];
}

__kernel void ticket_lock(__global const int* in, int n, __global int* total,
                          __global atomic_uint* lock) {
  if (get_local_id(0) != 0) return;
  const uint mine = atomic_fetch_add_explicit(&lock[0], 1, memory_order_relaxed);
  while (atomic_load_explicit(&lock[1], memory_order_acquire) != mine) {
  }
  *total += in[get_group_id(0)];
  atomic_store_explicit(&lock[1], mine + 1, memory_order_release);
}

void ticket_lock_ref(__global const int* in, int n, __global int* total) {
  for (int i = 0; i < n; i++) *total += in[i];
}
