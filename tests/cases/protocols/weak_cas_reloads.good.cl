// A weak compare-exchange that is retried after a new load adds once.
// check: --std CL2.0 --global 64 --local 8 --buffer cell=1 --arg cell=0 --ensure '*(__global int*)cell == 64'
// expect: proved
__kernel void k(__global atomic_int* cell) {
  int old;
  do {
    old = atomic_load_explicit(cell, memory_order_relaxed);
  } while (!atomic_compare_exchange_weak_explicit(cell, &old, old + 1, memory_order_relaxed, memory_order_relaxed));
}
