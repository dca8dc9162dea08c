// A lock among a million groups.
// The unlock publishes nothing.
// check: --std CL2.0 --global 16777216 --local 16 --buffer total=1 --buffer lock=1 --arg lock=0
// expect: data-race
__kernel void k(__global int* total, __global atomic_int* lock) {
  if (get_local_id(0) != 0) return;
  while (atomic_exchange_explicit(lock, 1, memory_order_acquire)) {}
  *total += 1;
  atomic_store_explicit(lock, 0, memory_order_relaxed);
}
