// A weak compare-exchange is retried, but each attempt adds more.
// check: --std CL2.0 --global 1 --buffer cell=1 --arg cell=0 --ensure '*(__global int*)cell == 1'
// expect: wrong-result
__kernel void k(__global atomic_int* cell) {
  int old, step = 0;
  do {
    old = atomic_load_explicit(cell, memory_order_relaxed);
    step = min(step + 1, 2);
  } while (!atomic_compare_exchange_weak_explicit(cell, &old, old + step, memory_order_relaxed, memory_order_relaxed));
}
