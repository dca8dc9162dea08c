// Each of 64 groups takes a lock by storing its own id with a weak compare-exchange.
// check: --std CL2.0 --kernel k --global 256 --local 4 --buffer in=64 --buffer total=1 --buffer lock=1 --arg lock=0 --against reference
// expect: proved
__kernel void k(__global const int* in, __global int* total, __global atomic_int* lock) {
  if (get_local_id(0) != 0) return;
  const int g = get_group_id(0);
  int owner;
  do {
    owner = 0;
  } while (!atomic_compare_exchange_weak_explicit(lock, &owner, g + 1, memory_order_acquire, memory_order_relaxed));
  *total += in[g];
  atomic_store_explicit(lock, 0, memory_order_release);
}

void reference(__global const int* in, __global int* total) {
  for (int g = 0; g < 64; g++) *total += in[g];
}
