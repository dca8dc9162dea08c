// Each of 256 groups raises a maximum under a lock that is taken by a weak compare-exchange.
// A failed attempt leaves 1 as the value expected, so the next one takes a lock that is held.
// check: --std CL2.0 --kernel k --global 4096 --local 16 --buffer in=256 --buffer total=1 --buffer lock=1 --arg lock=0 --against reference
// expect: data-race
__kernel void k(__global const int* in, __global int* total, __global atomic_int* lock) {
  if (get_local_id(0) != 0) return;
  int unlocked = 0;
  while (!atomic_compare_exchange_weak_explicit(lock, &unlocked, 1, memory_order_acquire, memory_order_relaxed)) {}
  if (in[get_group_id(0)] > *total) *total = in[get_group_id(0)];
  atomic_store_explicit(lock, 0, memory_order_release);
}

void reference(__global const int* in, __global int* total) {
  for (int g = 0; g < 256; g++) *total = max(*total, in[g]);
}
