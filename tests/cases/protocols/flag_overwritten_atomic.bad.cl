// A third group ends the release sequence, so the load after the wait may be stale.
// check: --std CL2.0 --global 3 --local 1 --buffer f=1 --arg f=0 --buffer x=1 --arg x=0
// expect: assertion
__kernel void k(__global atomic_int* f, __global atomic_int* x) {
  int g = get_group_id(0);
  if (g == 0) {
    atomic_store_explicit(x, 1, memory_order_relaxed);
    atomic_store_explicit(f, 1, memory_order_release);
  } else if (g == 1) {
    while (atomic_load_explicit(f, memory_order_acquire) == 0) {}
    __assert(atomic_load_explicit(x, memory_order_relaxed) == 1);
  } else {
    while (atomic_load_explicit(f, memory_order_relaxed) == 0) {}
    for (int i = 0; i < 2; i++) atomic_load_explicit(f, memory_order_relaxed);
    atomic_store_explicit(f, 2, memory_order_relaxed);
  }
}
