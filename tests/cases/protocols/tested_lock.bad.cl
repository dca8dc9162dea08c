// Each of 256 groups adds a float under a lock that is tested before it is tried.
// The sections do not commute, and the reference has the groups in order.
// check: --std CL2.0 --kernel k --global 4096 --local 16 --buffer in=256 --buffer total=1 --buffer lock=1 --arg lock=0 --against reference
// expect: wrong-result
__kernel void k(__global const float* in, __global float* total, __global atomic_int* lock) {
  const float mine = in[get_group_id(0)];
  if (get_local_id(0) != 0) return;
  do {
    while (atomic_load_explicit(lock, memory_order_relaxed) != 0) {}
  } while (atomic_exchange_explicit(lock, 1, memory_order_acquire) != 0);
  *total = *total / 2 + mine;
  atomic_store_explicit(lock, 0, memory_order_release);
}

void reference(__global const float* in, __global float* total) {
  for (int g = 0; g < 256; g++) *total = *total / 2 + in[g];
}
